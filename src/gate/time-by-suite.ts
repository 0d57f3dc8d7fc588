import { FOLLOW_UP_SUITE } from '../evidence/prober.ts'
import { groupBy } from '../group-by.ts'
import type { Case } from '../run/case.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { Settings } from '../settings/schema.ts'
import { mean, significant, sum } from '../stats/summary.ts'

/** By suite, the seconds of the run that one trial of a case took, on average. */
export function secondsPerCase(record: RunRecord): Baseline['secondsPerCase'] {
  const { reruns = [], followUps = [] } = record
  // A preset's gate ends with one round of small requests, which is much like a recording's first.
  const cases = [...record.cases, ...followUps.slice(0, 1)]
  const shareOf = shareTime([...cases, ...reruns])
  const inGate = (result: CaseResult): number =>
    shareOf(result) / ((record.update && result.timesInRecording) || 1)
  // A gate does not explain a known failure again, so that time would not come back.
  const wasExplained = ({ selfChecked, outcome }: CaseResult): boolean =>
    selfChecked?.judgesBlame === true && outcome !== 'pass'
  const timed = cases.filter(({ trial, startedAt }) => trial === 1 && startedAt !== undefined)
  return Object.fromEntries(
    [...groupBy(timed, ({ suite }) => suite)].map(([suite, results]) => {
      const plain = results.filter((result) => !wasExplained(result))
      const seconds = mean((plain.length > 0 ? plain : results).map(inGate)) ?? 0
      return [suite, significant(seconds, 2)]
    }),
  )
}

/** Divides each moment equally among the cases that were running in it. */
function shareTime(results: readonly CaseResult[]): (result: CaseResult) => number {
  const spanOf = ({ startedAt = 0, durationMs }: CaseResult) =>
    [startedAt, startedAt + durationMs] as const
  const changes = results
    .map(spanOf)
    .flatMap(([start, end]) => [
      { at: start, step: 1 },
      { at: end, step: -1 },
    ])
    .sort((a, b) => a.at - b.at)
  const shareUntil = new Map<number, number>()
  let [share, running, last] = [0, 0, 0]
  for (const { at, step } of changes) {
    if (running > 0) share += (at - last) / running
    shareUntil.set(at, share)
    running += step
    last = at
  }
  return (result) => {
    const [start, end] = spanOf(result)
    return ((shareUntil.get(end) ?? 0) - (shareUntil.get(start) ?? 0)) / 1000
  }
}

/** How long these cases took when the baseline was recorded. `undefined` unless it timed every suite. */
export function secondsByBaseline(
  cases: readonly Case[],
  baseline: Baseline | undefined,
  { preset, update }: Settings,
): number | undefined {
  const times = new Map(Object.entries(baseline?.secondsPerCase ?? {}))
  const each = cases.flatMap(({ suite }) => times.get(suite) ?? [])
  const followUp = (preset && !update && times.get(FOLLOW_UP_SUITE)) || 0
  return each.length > 0 && each.length === cases.length ? sum(each) + followUp : undefined
}
