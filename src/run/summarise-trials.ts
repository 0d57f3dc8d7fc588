import { firstOfEach, groupBy } from '../group-by.ts'
import { passAtK, passHatK } from '../stats/pass-at-k.ts'
import { studentQuantile } from '../stats/student-t.ts'
import { mean, round, sum } from '../stats/summary.ts'
import { untrialledId } from './case-id.ts'
import type { CaseResult } from './result.ts'
import type { Trials } from './sections/trials.ts'

/** The trials of one scenario at one level. */
interface ScenarioTrials {
  case: string
  suite: string
  outcomes: CaseResult['outcome'][]
  scores: number[]
  passed: number
}

const ROUND_KS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500]

/** `undefined` when no case had a second trial. What was not measured takes no part. */
export function summariseTrials(results: readonly CaseResult[]): Trials | undefined {
  const all = [...groupBy(results, ({ id }) => untrialledId(id))].map(toTried)
  const count = all.reduce((most, { outcomes }) => Math.max(most, outcomes.length), 0)
  if (count < 2) return undefined
  const scored = all.filter(({ scores }) => scores.length > 0)
  return {
    count,
    suites: [...groupBy(scored, ({ suite }) => suite)].map(([suite, cases]) => ({
      suite,
      cases: cases.length,
      ...estimateMean(cases.map(({ scores }) => scores)),
      byK: [...ROUND_KS.filter((k) => k < count), count].flatMap((k) => estimateAtK(cases, k)),
    })),
    flaky: scored
      .filter(({ outcomes }) => new Set(outcomes.filter(isScored)).size > 1)
      .sort((a, b) => varianceOf(b.scores) - varianceOf(a.scores))
      .map(({ case: id, passed, scores, outcomes }) => ({
        case: id,
        passed,
        scored: scores.length,
        outcomes,
      })),
  }
}

function isScored(outcome: CaseResult['outcome']): boolean {
  return outcome !== 'error' && outcome !== 'skipped'
}

function toTried([id, results]: [string, CaseResult[]]): ScenarioTrials {
  // `--cases` can repeat a trial, and a repeat with the same seed is no new draw.
  const trials = firstOfEach(results, ({ trial }) => trial).sort((a, b) => a.trial - b.trial)
  return {
    case: id,
    suite: results[0]?.suite ?? '',
    outcomes: trials.map(({ outcome }) => outcome),
    scores: trials.flatMap(({ score }) => score ?? []),
    passed: trials.filter(({ outcome }) => outcome === 'pass').length,
  }
}

function varianceOf(values: readonly number[]): number {
  const centre = mean(values) ?? 0
  return sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1)
}

/** A stratified mean, one stratum a case, with the degrees of freedom of Satterthwaite (1946). */
function estimateMean(cases: number[][]): Pick<Trials['suites'][number], 'mean' | 'interval'> {
  const centre = mean(cases.map((scores) => mean(scores) ?? 0)) ?? 0
  const toScore = (share: number): number => round(100 * Math.min(1, Math.max(0, share)), 1)
  // A case with one scored trial is taken to vary as the others do.
  const typical = mean(cases.filter(({ length }) => length > 1).map(varianceOf))
  if (typical === null) return { mean: toScore(centre), interval: null }

  const parts = cases.map((scores) => ({
    variance: (scores.length > 1 ? varianceOf(scores) : typical) / scores.length,
    degrees: Math.max(1, scores.length - 1),
  }))
  const variance = sum(parts.map((part) => part.variance))
  const degrees = variance ** 2 / sum(parts.map((part) => part.variance ** 2 / part.degrees))
  const t = variance > 0 ? studentQuantile(0.975, Math.max(1, Math.round(degrees))) : 0
  const half = (t * Math.sqrt(variance)) / cases.length
  return { mean: toScore(centre), interval: [toScore(centre - half), toScore(centre + half)] }
}

function estimateAtK(cases: readonly ScenarioTrials[], k: number): Trials['suites'][number]['byK'] {
  const enough = cases.filter(({ scores }) => scores.length >= k)
  const average = (estimate: typeof passAtK): number =>
    round(mean(enough.map(({ passed, scores }) => estimate(passed, scores.length, k))) ?? 0, 4)
  if (enough.length === 0) return []
  return [{ k, cases: enough.length, passAtK: average(passAtK), passHatK: average(passHatK) }]
}
