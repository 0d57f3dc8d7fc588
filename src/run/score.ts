import { mean, round } from '../stats/summary.ts'
import type { Score } from './record.ts'
import type { CaseResult } from './result.ts'

/** 100 × the mean over the scored cases. What was not measured takes no part. */
export function scoreOf(results: readonly CaseResult[]): Score {
  const scores = results.flatMap(({ score }) => score ?? [])
  const average = mean(scores)
  return {
    score: average === null ? null : round(average * 100, 1),
    scored: scores.length,
    total: results.length,
  }
}
