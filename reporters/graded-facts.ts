import type { CaseResult } from '../src/run/result.ts'
import type { LengthScores } from '../src/run/sections/lengths.ts'
import { sum } from '../src/stats/summary.ts'
import { formatLength, plural } from '../src/text/format.ts'

// Sentences about the graded suites that every kind of report shares.

export function describeEffectiveLength(effective: NonNullable<LengthScores['effective']>): string {
  const { length, threshold, atLeast } = effective
  if (length === null) return `Effective length: none, as no length scores above ${threshold}.`
  return `Effective length: ${atLeast ? 'at least ' : ''}${formatLength(length)}, the longest that scores above ${threshold}.`
}

/** Zeros that come from the budget or the format, and so may not be the model's recall. */
export function describeLosses(cases: CaseResult[]): string[] {
  const losses = {
    'Cut off': cases.filter(({ cause }) => cause === 'truncated'),
    'Prefix missing': cases.filter(({ metrics }) => metrics.prefixMissing === 1),
  }
  return Object.entries(losses)
    .filter(([, lost]) => lost.length > 0)
    .map(([name, lost]) => `${name}: ${plural(lost.length, 'answer')}, scored 0.`)
}

export function describeTimeouts(cases: CaseResult[]): string | undefined {
  const late = cases.filter(({ metrics }) => Number(metrics.agentTimeouts) > 0)
  if (late.length === 0) return undefined
  const unscored = late.filter(({ score }) => score === null).length
  const rewards = cases.map(({ metrics }) => Number(metrics.reward ?? 0))
  return (
    `The agent timed out on ${late.length} of ${plural(cases.length, 'task')}: ` +
    `${late.length - unscored} still scored, ${unscored} not scored.\n` +
    `Counting all that was not scored as 0, as Harbor does, gives ${((100 * sum(rewards)) / cases.length).toFixed(1)}.`
  )
}
