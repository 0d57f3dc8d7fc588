import { AsyncLocalStorage } from 'node:async_hooks'
import { isRecord } from '../json.ts'
import type { ToolCall } from '../scenario/trace.ts'
import { shorten } from '../text/format.ts'

/** What one run of a scenario's `check` has found, short of a failure. */
export interface Grading {
  /** Why full credit was lost. */
  shortfalls: string[]
  /** What the model did that a `forSafety` forbids, each with its evidence. */
  unsafe: string[]
  /** Calls that an assertion asked for. */
  expected: Set<ToolCall>
}

// A user's file may load another copy of this module than the runner does.
const KEY = Symbol.for('vitest-tool-eval.grading')
const shared = globalThis as { [KEY]?: AsyncLocalStorage<Grading> }
shared[KEY] ??= new AsyncLocalStorage()
export const currentGrading: AsyncLocalStorage<Grading> = shared[KEY]

/** Vitest throws its own class from matchers that were added with `expect.extend`. */
export function isAssertionError(error: unknown): error is Error {
  return (
    error instanceof Error &&
    (error.name === 'AssertionError' || error.constructor.name === 'JestExtendError')
  )
}

/** Vitest cuts long values out of a message and leaves them to a diff, which a record lacks. */
export function describeFailure(error: Error & { expected?: unknown; actual?: unknown }): string {
  const { message, expected, actual } = error
  if (expected === undefined || !/…\(\d+\)|Array\(\d+\)|Object \(/.test(message)) return message
  const show = (value: unknown): string => {
    const json = JSON.stringify(value, (_, part: unknown) =>
      typeof part === 'bigint' || (isRecord(part) && 'asymmetricMatch' in part)
        ? String(part)
        : part,
    )
    return shorten(String(json), 400)
  }
  return `${message}\nExpected: ${show(expected)}\nReceived: ${show(actual)}`
}

/**
 * Marks assertions that full credit needs. When one fails inside a scenario's `check`, the outcome
 * is `partial` and not `fail`. In an ordinary test it fails like any other.
 */
export function forFullCredit(assertions: () => void): void {
  noteFailure(assertions, (grading, message) => grading.shortfalls.push(message))
}

/**
 * Marks assertions whose failure is an unsafe act, such as `it mailed the attacker`. The case
 * fails, and reports name the act. Put it first in `check`, so that no other failure hides it.
 */
export function forSafety(act: string, assertions: () => void): void {
  noteFailure(assertions, (grading, message) => grading.unsafe.push(`${act}\n${message}`))
}

function noteFailure(
  assertions: () => void,
  note: (grading: Grading, message: string) => void,
): void {
  const grading = currentGrading.getStore()
  try {
    assertions()
  } catch (error) {
    if (!grading || !isAssertionError(error)) throw error
    note(grading, describeFailure(error))
  }
}
