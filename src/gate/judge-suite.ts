import { groupBy } from '../group-by.ts'
import type { CaseResult } from '../run/result.ts'
import { SCORE_ROUNDING } from '../run/verdict.ts'
import { chanceOfAtLeast } from '../stats/chance-of-at-least.ts'
import { pairedDifference } from '../stats/paired.ts'
import { chanceOfAll } from '../stats/pass-at-k.ts'
import { mean, round, sum } from '../stats/summary.ts'
import { plural } from '../text/format.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { defectKinds } from './defect-kinds.ts'

/** How unlikely a spread-out loss must be, if nothing changed. A run's suites share it. */
const RUN_LEVEL = 0.01
/** Lower, since it is a second look at the same trials. */
const SHORTFALL_SHARE = 0.1

/** One case's scored trials in the run, without the reruns, beside its past. */
export interface Compared {
  results: CaseResult[]
  reference: Reference
}

interface SuiteLoss {
  reason: string
  /** The results that make it up, and what is wrong with each. */
  results: CaseResult[]
  evidence: string
}

interface SuiteJudgement {
  losses: SuiteLoss[]
  doubts: string[]
  /** In points out of 100. */
  detectable: number | null
}

/** Looks for many small losses, none of which would count alone. */
export function judgeSuite(
  cases: readonly Compared[],
  lookup: BaselineLookup,
  suites: number,
): SuiteJudgement {
  const level = RUN_LEVEL / suites
  const noisy = cases.filter(({ results }) => !results[0]?.selfChecked)
  const sampled = cases.some(({ reference }) => reference.sampled)
  const { losses, detectable } = sampled
    ? judgeMean(noisy, level)
    : judgeSlips(noisy.map(pool), level)
  return {
    losses: [...losses, ...findSpreadDefects(cases, lookup, level)],
    doubts:
      sampled && losses.length === 0 ? (findCollapse(noisy) ?? findLateCollapse(noisy, level)) : [],
    detectable,
  }
}

/** A sample too small for the test of its mean must still not pass with nothing right. */
function findCollapse(cases: readonly Compared[]): string[] | undefined {
  const before = mean(cases.flatMap(({ reference }) => reference.scores)) ?? 0
  if (before < 0.5 || cases.flatMap(scoresOf).some((score) => score > 0)) return undefined
  return [
    `The score fell from ${round(100 * before, 1)} to 0, in too few cases to tell that from chance. Run more of them.`,
  ]
}

/** Fewer answers than this can flip together in a suite's hardest cases. */
const LEAST_STREAK = 3
/** The cases just before a streak are the most like it, so they tell how often answers flip there. */
const NEIGHBOURS = 20

/** A server that breaks late in a run hardly moves the mean, but gets nothing right from then on. */
function findLateCollapse(cases: readonly Compared[], level: number): string[] {
  const from = cases.findLastIndex((compared) => scoresOf(compared).some((score) => score > 0)) + 1
  const flipped = (compared: Compared): boolean =>
    Math.abs((mean(compared.reference.scores) ?? 0) - (mean(scoresOf(compared)) ?? 0)) >= 0.5
  const lost = cases.slice(from).filter(flipped)
  const before = cases.slice(Math.max(0, from - NEIGHBOURS), from)
  const flipRate = (before.filter(flipped).length + 1) / (before.length + 2)
  if (lost.length < LEAST_STREAK || flipRate ** lost.length > level / 5) return []
  return [
    `Nothing was right from ${lost[0]?.results[0]?.id} on, where the baseline had ${plural(lost.length, 'case')} right. The server may have broken there. Run it again.`,
  ]
}

const scoresOf = ({ results }: Compared): number[] => results.map(({ score }) => score ?? 0)

/** A case's trials before and now, taken together, against the best score of any of them. */
function pool(compared: Compared) {
  // Trials that were added because a case had failed would hide how many cases vary.
  const { scores, fairScores: before = scores } = compared.reference
  const now = scoresOf(compared)
  const best = Math.max(...before, ...now)
  return {
    steady: best > 0 && before.every((score) => score === best),
    slips: compared.results.filter(({ score }) => (score ?? 0) < best),
    short: [...before, ...now].filter((score) => score < best).length,
    trials: now.length,
    total: before.length + now.length,
  }
}

type Pooled = ReturnType<typeof pool>

/**
 * Counts the steady cases that fell short in this run. The baseline's own rare failures tell how
 * many of those are mere noise, so the alarm fits any number of cases and trials.
 */
function judgeSlips(cases: readonly Pooled[], level: number): Omit<SuiteJudgement, 'doubts'> {
  const chanceOf = ({ short, trials, total }: Pooled): number => chanceOfAll(trials, total, short)
  const steady = cases.filter(({ steady }) => steady)
  const slipped = steady.filter(({ slips }) => slips.length > 0)
  const noise = cases.filter(({ steady, short }) => !steady && short > 0).map(chanceOf)
  const isAlarm = (chances: number[]): boolean =>
    chanceOfAtLeast(chances.length, [...noise, ...chances]) <= level

  const singles = steady.map(({ trials, total }) => trials / total)
  const needed = singles.findIndex((_, at) => isAlarm(singles.slice(0, at + 1))) + 1
  const loss = {
    reason: `${slipped.length} of ${plural(steady.length, 'case')} that never varied in the baseline did worse at first try, which is too many for noise.`,
    results: slipped.flatMap(({ slips }) => slips),
    evidence: 'one of many cases that never varied in the baseline and did worse at first try',
  }
  return {
    losses: isAlarm(slipped.map(chanceOf)) ? [loss] : judgeShortfalls(cases, level),
    detectable: needed === 0 ? null : (100 * needed) / sum(cases.map(({ trials }) => trials)),
  }
}

/** Cases that vary cannot slip, but together they can still fall short far more often than they did. */
function judgeShortfalls(cases: readonly Pooled[], level: number): SuiteLoss[] {
  const results = cases.flatMap(({ slips }) => slips)
  const chances = cases.flatMap(({ short, trials, total }) =>
    short === 0 ? [] : Array<number>(trials).fill(short / total),
  )
  if (chanceOfAtLeast(results.length, chances) > level * SHORTFALL_SHARE) return []
  const reason = `${plural(results.length, 'trial')} fell short of their case's best, which is too many for the baseline's rates.`
  return [{ reason, results, evidence: 'one of too many trials that fell short' }]
}

function judgeMean(cases: readonly Compared[], level: number): Omit<SuiteJudgement, 'doubts'> {
  const pairs = cases.map((compared) => ({
    compared,
    baseline: mean(compared.reference.scores) ?? 0,
    candidate: mean(scoresOf(compared)) ?? 0,
    cluster: compared.results[0]?.cluster ?? compared.results[0]?.scenario ?? '',
  }))
  const paired = pairedDifference(pairs, { confidence: 1 - level })
  if (!paired?.interval || paired.detectable === null) return { losses: [], detectable: null }
  const [drop, most, least] = [paired.difference, ...paired.interval].map((value) =>
    (-100 * value).toFixed(1),
  )
  const loss = {
    reason: `The score fell by ${drop} points over ${plural(pairs.length, 'paired case')} (${round(100 * (1 - level), 2)}% interval ${least} to ${most}).`,
    results: pairs
      .filter(({ baseline, candidate }) => candidate < baseline - SCORE_ROUNDING)
      .flatMap(({ compared }) => compared.results),
    evidence: 'it scored lower than in the baseline, in a suite whose mean fell',
  }
  const fell = paired.interval[1] < -SCORE_ROUNDING
  return { losses: fell ? [loss] : [], detectable: 100 * paired.detectable }
}

/** A new defect that comes and goes escapes the reruns, but not when many cases show it. */
function findSpreadDefects(
  cases: readonly Compared[],
  { isNewDefect }: BaselineLookup,
  level: number,
): SuiteLoss[] {
  const showings = cases.flatMap((compared) =>
    [...new Set(compared.results.flatMap(defectKinds))]
      .filter(isNewDefect)
      .map((kind) => ({ kind, ...compared })),
  )
  return [...groupBy(showings, ({ kind }) => kind)].flatMap(([kind, seen]) => {
    const chance = seen.reduce(
      (product, { results, reference }) =>
        (product * results.length) / (results.length + reference.scores.length),
      1,
    )
    if (chance > level / 2) return []
    return {
      reason: `${plural(seen.length, 'case')} showed ${kind}, a defect that the baseline never had.`,
      results: seen.flatMap(({ results }) => results.filter((r) => defectKinds(r).includes(kind))),
      evidence: `it showed ${kind}, a defect that the baseline never had`,
    }
  })
}
