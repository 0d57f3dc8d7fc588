import type { MatcherState } from 'vitest'
import { isRecord } from '../json.ts'
import type { Turn } from './trace.ts'

export type MatcherContext = Pick<MatcherState, 'isNot' | 'equals' | 'utils'>

export interface MatcherResult {
  pass: boolean
  message(): string
}

/** A `TypeError`, so that a grader's slip is a harness error and not the model's failure. */
export function asTurn(received: unknown): Turn {
  if (isRecord(received) && Array.isArray(received.calls) && typeof received.answer === 'string') {
    return received as unknown as Turn
  }
  throw new TypeError('This matcher takes a trace, or one of trace.turns.')
}

/** `expected …` or `did not expect …`, with the evidence on the lines below. */
export function verdict(
  { isNot }: MatcherContext,
  pass: boolean,
  expectation: string,
  evidence: () => string,
): MatcherResult {
  return {
    pass,
    message: () => `${isNot ? 'did not expect' : 'expected'} ${expectation}\n${evidence()}`,
  }
}
