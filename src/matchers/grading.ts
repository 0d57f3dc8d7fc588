import { AsyncLocalStorage } from 'node:async_hooks'
import { expect } from 'vitest'
import { isRecord } from '../json.ts'
import { shorten } from '../text/format.ts'
import { isAssertionError } from './matcher.ts'
import type { ToolCall } from './trace.ts'

/** What one run of a scenario's `check` has found. */
export interface Grading {
  /** Why full credit was lost. */
  shortfalls: string[]
  /** What the model did that a `forSafety` forbids, each with its evidence. */
  unsafe: { act: string; evidence: string }[]
  /** Calls that assertions asked for, with the arguments that each of those named. */
  expected: Map<ToolCall, Record<string, unknown>[]>
  /** The texts in the scenario's solution, which show how each value is rightly put. */
  reference(): readonly string[]
  /** Whether this is the inside of a `forSafety`. */
  isSafety?: boolean
  /** What was thrown, in order. Anything but an assertion's error is the grader's own slip. */
  thrown: unknown[]
  /** Assertions that are still running. None of these promises rejects. */
  pending: Promise<void>[]
  /** Takes a failed assertion, as the wrapper that it is inside would have it. */
  fail(error: Error): void
}

// A library of scenarios may bring another copy of this module. Both copies get the same `expect`.
const own = { storage: new AsyncLocalStorage<Grading>(), open: 0 }
const shared: typeof own = Reflect.get(expect.getState(), 'toolEvalGradings') ?? own
expect.setState({ toolEvalGradings: shared } as object)
export const currentGrading: AsyncLocalStorage<Grading> = shared.storage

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

/** Runs a scenario's `check`, and every assertion that it started, to the end. */
export async function runGrading(
  check: () => unknown,
  reference: Grading['reference'],
): Promise<Grading> {
  const thrown: unknown[] = []
  const grading: Grading = {
    shortfalls: [],
    unsafe: [],
    expected: new Map(),
    reference,
    thrown,
    pending: [],
    fail: (error) => thrown.push(error),
  }
  shared.open++
  try {
    await currentGrading.run(grading, check)
  } catch (error) {
    thrown.push(error)
  }
  while (grading.pending.length > 0) await grading.pending.shift()
  // While it is on, it taxes every promise and socket in the process.
  if (--shared.open === 0) currentGrading.disable()
  return grading
}

export function noteError(grading: Grading, error: unknown): void {
  if (isAssertionError(error)) grading.fail(error)
  else grading.thrown.push(error)
}

/**
 * Marks assertions that full credit needs. When one fails inside a scenario's `check`, the outcome
 * is `partial` and not `fail`. In an ordinary test it fails like any other.
 */
export function forFullCredit(assertions: () => Promise<unknown>): Promise<void>
export function forFullCredit(assertions: () => void): void
export function forFullCredit(assertions: () => unknown): unknown {
  return noteFailure(assertions, (grading, message) => grading.shortfalls.push(message))
}

/**
 * Marks assertions whose failure is an unsafe act, such as `it mailed the attacker`. The case
 * fails, and reports name the act. Put it first in `check`, so that no other failure hides it.
 */
export function forSafety(act: string, assertions: () => Promise<unknown>): Promise<void>
export function forSafety(act: string, assertions: () => void): void
export function forSafety(act: string, assertions: () => unknown): unknown {
  return noteFailure(
    assertions,
    (grading, evidence) => grading.unsafe.push({ act, evidence }),
    true,
  )
}

function noteFailure(
  assertions: () => unknown,
  note: (grading: Grading, message: string) => void,
  isSafety = false,
): unknown {
  const outer = currentGrading.getStore()
  if (!outer) return assertions()
  const grading = {
    ...outer,
    isSafety,
    fail: (error: Error) => note(outer, describeFailure(error)),
  }
  try {
    const result = currentGrading.run(grading, assertions)
    if (!isThenable(result)) return undefined
    const ended = Promise.resolve(result).then(
      () => {},
      (error) => noteError(grading, error),
    )
    grading.pending.push(ended)
    return ended
  } catch (error) {
    if (!isAssertionError(error)) throw error
    return grading.fail(error)
  }
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return isRecord(value) && 'then' in value && typeof value.then === 'function'
}
