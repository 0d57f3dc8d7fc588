import { mean, round } from '../stats/summary.ts'
import type { Score } from './record.ts'
import type { CaseResult } from './result.ts'

/** A case that tells the server's faults from the model's is skipped when it finds only the latter. */
export function blamesModel({ outcome, selfChecked, totals }: CaseResult): boolean {
  return outcome === 'skipped' && selfChecked?.judgesBlame === true && totals.requests > 0
}

/** Whether the model's errors left most of these cases with nothing to say about the server. */
export function isMostlyUntold(results: readonly CaseResult[]): boolean {
  return results.filter(blamesModel).length > results.filter(({ score }) => score !== null).length
}

/** 100 × the mean over the scored cases. What was not measured takes no part. */
export function scoreOf(results: readonly CaseResult[]): Score {
  const scores = results.flatMap(({ score }) => score ?? [])
  const average = mean(scores)
  return {
    score: average === null || isMostlyUntold(results) ? null : round(average * 100, 1),
    scored: scores.length,
    total: results.length,
  }
}
