import type { CaseResult } from '../run/result.ts'
import { blamesModel } from '../run/score.ts'
import { percentile, significant } from '../stats/summary.ts'
import { isSlower, marginOf, type Sides, tallyOf, weigh } from '../stats/worse.ts'
import { formatCount, plural } from '../text/format.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { findBatchNoise } from './batch-noise.ts'
import { defectKinds, failsByDefect } from './defect-kinds.ts'
import { findWorseFailure, isKnown } from './known-failure.ts'

/** By the baseline's trials of a case, from 1: the tries in all after which it is given up on. */
const MAX_TRIES = [24, 16, 12]
/** The same for the tries in a row that must show a defect or a slowdown. */
const STREAKS = [9, 7, 5]
/** A failure that its case could not lay at the server's door may be chance, in any of hundreds. */
const UNPROVEN_TRIES = 8

export type CaseJudgement =
  | { state: 'held' }
  /** It looks worse. If it stays so, it `needs` this many tries in all, or one that is `alone`. */
  | { state: 'suspect'; needs: number; alone?: true }
  | { state: 'regressed'; evidence: string }

const HELD: CaseJudgement = { state: 'held' }
const suspect = (needs: number): CaseJudgement => ({ state: 'suspect', needs })
const regressed = (evidence: string): CaseJudgement => ({ state: 'regressed', evidence })

/** Judges one case by its tries: the run's own trials, then the reruns. */
export function judgeCase(
  tries: readonly CaseResult[],
  reference: Reference,
  lookup: BaselineLookup,
): CaseJudgement {
  const own = tries.find(({ regression }) => regression)?.regression
  if (own) return regressed(own)
  if (reference.scores.length === 0) return HELD
  const lost = findLost(tries, reference, lookup)
  if (lost) return regressed(lost)
  const scored = tries.filter(({ score }) => score !== null)
  // A missed limit decides the run by itself.
  if (scored.length === 0 || scored.some(({ missedLimit }) => missedLimit)) return HELD

  const noise = findBatchNoise(scored, reference)
  const telling = scored.filter((result) => !noise.includes(result))
  const isTriedAlone = scored.some(({ company }) => !company)
  const judgements = judgeEachWay(isTriedAlone ? telling : scored, reference, lookup)
  // A try that has no score would only be followed by more of them.
  const canGoOn = scored.length === tries.length
  if (noise.length > 0 && !isTriedAlone && judgements.some(({ state }) => state !== 'held')) {
    return canGoOn ? { state: 'suspect', needs: tries.length + 1, alone: true } : HELD
  }
  const found = judgements.find(({ state }) => state === 'regressed')
  const needs = judgements.flatMap((judgement) =>
    judgement.state === 'suspect' ? judgement.needs : [],
  )
  return found ?? (canGoOn && needs.length > 0 ? suspect(Math.min(...needs)) : HELD)
}

function judgeEachWay(
  tries: readonly CaseResult[],
  reference: Reference,
  lookup: BaselineLookup,
): CaseJudgement[] {
  const reruns = tries[0]?.selfChecked?.reruns
  if (reruns !== undefined) return [judgeSelfChecked(tries, reruns, reference, lookup)]
  // Any change of kernels flips a few sampled answers, and takes a few past their output budget.
  if (reference.sampled)
    return [
      judgeDefects(
        tries,
        Math.min(...STREAKS),
        (kind) => kind !== 'truncated' && lookup.isNewDefect(kind),
      ),
    ]
  return [
    judgeScores(tries, reference, lookup),
    judgeDefects(tries, byTrials(STREAKS, reference), lookup.isNewDefect),
    judgeKnownFailure(tries, reference),
    ...judgeMetrics(tries, reference),
  ]
}

function judgeSelfChecked(
  tries: readonly CaseResult[],
  reruns: number,
  reference: Reference,
  { isNewDefect }: BaselineLookup,
): CaseJudgement {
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
  return failures.length === tries.length ? suspect(tries.length + 1) : HELD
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

/** A case may have passed its one or two trials by luck, so a thin baseline takes more proof. */
function byTrials(limits: readonly number[], { scores }: Reference): number {
  return limits[scores.length - 1] ?? Math.min(...limits)
}

function judgeScores(
  tries: readonly CaseResult[],
  reference: Reference,
  { caseLevel }: BaselineLookup,
): CaseJudgement {
  const most = byTrials(MAX_TRIES, reference)
  const limits = { level: caseLevel, most: { after: most }, vouches: true }
  let judgement = HELD
  for (const level of new Set(reference.scores)) {
    const before = tallyOf(reference.scores.map((score) => score < level))
    const after = tallyOf(tries.map(({ score }) => (score ?? 0) < level))
    const weight = after.bad === 0 ? 'held' : weigh({ before, after }, limits)
    if (weight === 'worse') return regressed(describeLoss(level, { before, after }, tries))
    if (weight === 'held') continue
    const isProven = (more: number): boolean =>
      weigh({ before, after: { bad: after.bad + more, tries: after.tries + more } }, limits) ===
      'worse'
    let needs = after.tries + 1
    while (needs < most && !isProven(needs - after.tries)) needs++
    judgement = suspect(needs)
  }
  return judgement
}

function describeLoss(
  level: number,
  { before, after }: Sides,
  tries: readonly CaseResult[],
): string {
  const worse = tries.find(({ score }) => (score ?? 0) < level)
  const reached = level === 1 ? 'passed' : `scored ${level} or more in`
  return (
    `it ${reached} ${before.tries - before.bad} of ${plural(before.tries, 'baseline trial')}, ` +
    `and now ${after.tries - after.bad} of ${after.tries} (${worse?.cause ?? worse?.outcome})`
  )
}

/** For a loss that every try so far has shown. One that comes and goes is for the run's counts. */
function judgeStreak(
  tries: readonly CaseResult[],
  streak: number,
  evidence: string,
): CaseJudgement {
  return tries.length < streak ? suspect(streak) : regressed(evidence)
}

function judgeDefects(
  tries: readonly CaseResult[],
  streak: number,
  counts: (kind: string) => boolean,
): CaseJudgement {
  const [first = [], ...others] = tries.map(defectKinds)
  const kind = first.find((kind) => counts(kind) && others.every((kinds) => kinds.includes(kind)))
  if (kind === undefined) return HELD
  const evidence = `all ${tries.length} tries showed ${kind}, a defect that the baseline never had`
  return judgeStreak(tries, streak, evidence)
}

function judgeKnownFailure(tries: readonly CaseResult[], reference: Reference): CaseJudgement {
  const [evidence, ...others] = tries.map((result) => findWorseFailure(result, reference))
  if (!evidence || !others.every(Boolean)) return HELD
  return judgeStreak(tries, byTrials(STREAKS, reference), evidence)
}

function judgeMetrics(tries: readonly CaseResult[], reference: Reference): CaseJudgement[] {
  return Object.entries(reference.metrics ?? {}).map(([name, usual]) => {
    const better = tries[0]?.watch?.[name]
    const values = metricValues(tries, name)
    if (!better || values.length < tries.length) return HELD
    if (!values.every((value) => isSlower(value, usual, better))) return HELD
    const figures = [usual.median, percentile(values, 50) ?? 0, marginOf(usual)]
    const [from, to, margin] = figures.map((figure) => significant(figure))
    const evidence = `${name} went from ${from} to ${to}, beyond the noise of ±${margin} in all ${tries.length} tries`
    return judgeStreak(tries, byTrials(STREAKS, reference), evidence)
  })
}

export function metricValues(results: readonly CaseResult[], name: string): number[] {
  return results.map(({ metrics }) => metrics[name]).filter((value) => typeof value === 'number')
}
