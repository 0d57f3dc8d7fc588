import { firstOfEach, groupBy } from '../group-by.ts'
import { addCounts } from '../run/reply-counts.ts'
import type { Baseline, BaselineCase } from '../run/sections/baseline.ts'
import { sum } from '../stats/summary.ts'

const MAX_TRIALS = 1000

/**
 * The baseline of a run that passed, with the trials and counts of the baseline that it passed. A
 * case whose test or data has changed since starts afresh.
 */
export function addToBaseline(old: Baseline, next: Baseline): Baseline {
  const cases = Object.entries(next.cases).map(([id, now]) => {
    const before = Object.hasOwn(old.cases, id) ? old.cases[id] : undefined
    const suite = id.slice(0, id.indexOf('/'))
    const isSame = before?.revision === now.revision && old.datasets[suite] === next.datasets[suite]
    // A narrowed run's baseline holds the old one's other cases as they were.
    return [id, before && isSame && before !== now ? addTrials(before, now) : now]
  })
  const isNarrowed = Object.entries(old.cases).some(([id, past]) => next.cases[id] === past)
  const followUps = isNarrowed ? next.followUps : addCounts([old.followUps, next.followUps])
  return { ...next, followUps, cases: Object.fromEntries(cases) }
}

function addTrials(before: BaselineCase, now: BaselineCase): BaselineCase {
  const kept = [...(before.kept ?? []), ...(now.kept ?? [])]
  const scores = [...before.scores, ...now.scores]
  if (Math.max(scores.length, sum(kept.map(({ trials }) => trials))) > MAX_TRIALS) return now
  const fair = [before, now].flatMap((one) => one.fairScores ?? one.scores)
  const defects = [...new Set([before, now].flatMap((one) => one.defects ?? []))].sort()
  const alike = [...groupBy(kept, ({ value }) => JSON.stringify(value)).values()].map((same) => ({
    trials: sum(same.map(({ trials }) => trials)),
    value: same[0]?.value,
  }))
  // A case that judges itself by one measurement must keep just one.
  const keepsTrials = sum((before.kept ?? []).map(({ trials }) => trials)) > 1
  const failed = [before, now].flatMap((one) => one.failures ?? [])
  // The old size stands, so that a failure cannot grow a little with each run that is accepted.
  const failures = firstOfEach(failed, ({ kind }) => kind)
  const bestFirst = (a: number, b: number): number => b - a
  return {
    ...now,
    scores: scores.sort(bestFirst),
    fairScores: fair.length < scores.length ? fair.sort(bestFirst) : undefined,
    defects: defects.length > 0 ? defects : undefined,
    failures: failures.length > 0 ? failures : undefined,
    replies: addCounts([before.replies, now.replies]),
    // One trial cannot tell a figure's noise, and a slow creep must not move the mark.
    metrics: before.metrics ?? now.metrics,
    kept: keepsTrials ? alike : (now.kept ?? before.kept),
  }
}
