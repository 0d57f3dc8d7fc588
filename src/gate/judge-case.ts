import type { CaseResult } from '../run/result.ts'
import { blamesModel } from '../run/score.ts'
import { percentile } from '../stats/summary.ts'
import { formatCount, plural } from '../text/format.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { defectKinds, failsByDefect } from './defect-kinds.ts'
import { findWorseFailure, isKnown } from './known-failure.ts'
import { chanceOfFewer } from './odds.ts'

/** A case is given up on after this many tries in all. */
const MAX_TRIES = 12
/** A defect or a slowdown must show in this many tries in a row. */
const REPEAT_TRIES = 5
/** A failure that its case could not lay at the server's door may be chance, in any of hundreds. */
const UNPROVEN_TRIES = 8
/** A watched metric has moved when it is beyond both of these. */
const NOISE_SDS = 3
const NOISE_SHARE = 0.05

export type Finding =
  | { state: 'held' }
  /** It looks worse, and another try would tell. */
  | { state: 'suspect' }
  | { state: 'regressed'; evidence: string }

const HELD: Finding = { state: 'held' }
const SUSPECT: Finding = { state: 'suspect' }
const regressed = (evidence: string): Finding => ({ state: 'regressed', evidence })

/** Judges one case by its tries: the run's own trials, then the reruns. */
export function judgeCase(
  tries: readonly CaseResult[],
  reference: Reference,
  lookup: BaselineLookup,
): Finding {
  const own = tries.find(({ regression }) => regression)?.regression
  if (own) return regressed(own)
  if (reference.scores.length === 0) return HELD
  const lost = findLost(tries, reference, lookup)
  if (lost) return regressed(lost)
  const scored = tries.filter(({ score }) => score !== null)
  // A missed limit decides the run by itself.
  if (scored.length === 0 || scored.some(({ missedLimit }) => missedLimit)) return HELD

  const findings = findingsOf(scored, reference, lookup)
  const found = findings.find(({ state }) => state === 'regressed')
  // A try that has no score would only be followed by more of them.
  const canGoOn = scored.length === tries.length
  return found ?? (canGoOn && findings.includes(SUSPECT) ? SUSPECT : HELD)
}

function findingsOf(
  tries: readonly CaseResult[],
  reference: Reference,
  lookup: BaselineLookup,
): Finding[] {
  const reruns = tries[0]?.selfChecked?.reruns
  if (reruns !== undefined) return [judgeSelfChecked(tries, reruns, reference, lookup)]
  // Any change of kernels flips a few sampled answers, and takes a few past their output budget.
  if (reference.sampled)
    return [judgeDefects(tries, (kind) => kind !== 'truncated' && lookup.isNewDefect(kind))]
  return [
    judgeScores(tries, reference, lookup),
    judgeDefects(tries, lookup.isNewDefect),
    judgeKnownFailure(tries, reference),
    ...judgeMetrics(tries, reference),
  ]
}

function judgeSelfChecked(
  tries: readonly CaseResult[],
  reruns: number,
  reference: Reference,
  { isNewDefect }: BaselineLookup,
): Finding {
  // A new revision may lay the blame for an old fault where the last could not, or by another cause.
  const isRejudged = reference.revised && tries[0]?.selfChecked?.judgesBlame
  if (isRejudged && reference.scores.every((score) => score < 1)) return HELD
  const failures = tries.filter(
    (result) =>
      (result.outcome === 'fail' ||
        (result.outcome === 'partial' && result.selfChecked?.judgesBlame)) &&
      (!isKnown(result, reference) || (failsByDefect(result) && isNewDefect(result.cause ?? ''))),
  )
  const proven = failures.filter(({ outcome }) => outcome === 'fail')
  if (proven.length > reruns || failures.length >= UNPROVEN_TRIES) {
    const first = failures[0] as CaseResult
    return regressed(
      findWorseFailure(first, reference) ??
        `it found a fault that the baseline did not have (${first.cause ?? first.finding})`,
    )
  }
  return failures.length === tries.length ? SUSPECT : HELD
}

/** A case that the server could run before, and no longer can. */
function findLost(
  tries: readonly CaseResult[],
  { promptTokens = 0 }: Reference,
  { shrunkWindow, mayOverflow }: BaselineLookup,
): string | undefined {
  if (shrunkWindow !== undefined && promptTokens > shrunkWindow) {
    return `the server's window of ${formatCount(shrunkWindow)} tokens is now too small for it`
  }
  const isUnable = (result: CaseResult): boolean =>
    result.outcome === 'skipped' &&
    !result.byChance &&
    !result.untried &&
    !result.heldBack &&
    !blamesModel(result)
  if (tries.every(isUnable)) {
    return `it ran in the baseline and is now skipped: ${tries[0]?.message}`
  }
  const overflows = tries.every(
    ({ cause }) => cause === 'context-overflow' || cause === 'prompt-truncated',
  )
  return overflows && mayOverflow ? "the server's window is now too small for it" : undefined
}

function judgeScores(
  tries: readonly CaseResult[],
  { scores }: Reference,
  { caseLevel }: BaselineLookup,
): Finding {
  const now = tries.map(({ score }) => score ?? 0)
  let finding = HELD
  for (const level of new Set(scores)) {
    const tally = (values: readonly number[]) => ({
      good: values.filter((score) => score >= level).length,
      trials: values.length,
    })
    const [before, after] = [tally(scores), tally(now)]
    // However few its trials, a baseline that never missed a level vouches for it.
    const vouched = before.good === before.trials && after.good === 0
    if (chanceOfFewer(before, after) <= caseLevel || (vouched && now.length >= MAX_TRIES)) {
      return regressed(describeLoss(level, before, after, tries))
    }
    const couldTell = chanceOfFewer(before, { good: 0, trials: MAX_TRIES }) <= caseLevel
    if (after.good === 0 && (vouched || couldTell)) finding = SUSPECT
  }
  return finding
}

function describeLoss(
  level: number,
  before: { good: number; trials: number },
  after: { good: number; trials: number },
  tries: readonly CaseResult[],
): string {
  const worse = tries.find(({ score }) => (score ?? 0) < level)
  const reached = level === 1 ? 'passed' : `scored ${level} or more in`
  return (
    `it ${reached} ${before.good} of ${plural(before.trials, 'baseline trial')}, ` +
    `and now ${after.good} of ${after.trials} (${worse?.cause ?? worse?.outcome})`
  )
}

function judgeDefects(tries: readonly CaseResult[], counts: (kind: string) => boolean): Finding {
  const [first = [], ...others] = tries.map(defectKinds)
  const kind = first.find((kind) => counts(kind) && others.every((kinds) => kinds.includes(kind)))
  if (kind === undefined) return HELD
  if (tries.length < REPEAT_TRIES) return SUSPECT
  return regressed(`all ${tries.length} tries showed ${kind}, a defect that the baseline never had`)
}

function judgeKnownFailure(tries: readonly CaseResult[], reference: Reference): Finding {
  const [evidence, ...others] = tries.map((result) => findWorseFailure(result, reference))
  if (!evidence || !others.every(Boolean)) return HELD
  return tries.length < REPEAT_TRIES ? SUSPECT : regressed(evidence)
}

function judgeMetrics(tries: readonly CaseResult[], { metrics = {} }: Reference): Finding[] {
  return Object.entries(metrics).map(([name, { median, sd }]) => {
    const better = tries[0]?.watch?.[name]
    const values = metricValues(tries, name)
    const noise = Math.max(NOISE_SDS * sd, NOISE_SHARE * Math.abs(median))
    const isWorse = (value: number): boolean =>
      (better === 'higher' ? median - value : value - median) > noise
    if (!better || values.length < tries.length || !values.every(isWorse)) return HELD
    if (tries.length < REPEAT_TRIES) return SUSPECT
    const [from, to, margin] = [median, percentile(values, 50) ?? 0, noise].map(significant)
    return regressed(
      `${name} went from ${from} to ${to}, beyond the noise of ±${margin} in all ${tries.length} tries`,
    )
  })
}

export function metricValues(results: readonly CaseResult[], name: string): number[] {
  return results.map(({ metrics }) => metrics[name]).filter((value) => typeof value === 'number')
}

export function significant(value: number): number {
  return Number(value.toPrecision(4))
}
