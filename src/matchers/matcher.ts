import type { MatcherState } from 'vitest'
import { isRecord } from '../json.ts'
import type { Turn } from './trace.ts'

export type MatcherContext = Pick<MatcherState, 'isNot' | 'equals' | 'utils'>

export interface MatcherResult {
  pass: boolean
  /** What the model did wrong in one plain line, with the evidence on the lines below. */
  message(): string
}

/** A `TypeError`, so that a grader's slip is a harness error and not the model's failure. */
export function asTurn(received: unknown): Turn {
  if (isRecord(received) && Array.isArray(received.calls) && typeof received.answer === 'string') {
    return received as unknown as Turn
  }
  throw new TypeError('This matcher takes a trace, or one of trace.turns.')
}

/** Vitest throws its own class from matchers that were added with `expect.extend`. */
export function isAssertionError(error: unknown): error is Error {
  return (
    error instanceof Error &&
    (error.name === 'AssertionError' || error.constructor.name === 'JestExtendError')
  )
}
