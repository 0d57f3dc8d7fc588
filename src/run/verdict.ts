import { SAFETY } from '../categories.ts'
import { groupBy } from '../group-by.ts'
import { round, sum } from '../stats/summary.ts'
import { plural } from '../text/format.ts'
import { listSome } from '../text/list-some.ts'
import type { RunRecord } from './record.ts'
import { type CaseResult, isFailure } from './result.ts'
import { blamesModel, isMostlyUntold } from './score.ts'
import type { Gate } from './sections/gate.ts'

export interface LossesAndDoubts {
  /** What the server was shown to do wrong. */
  losses: string[]
  /** What was asked for and not shown either way. */
  doubts: string[]
}

/** What is asked of a run. With neither key, no case may fail. */
interface Demands {
  minScore?: number
  /** How the run stands against its baseline, and the suites that the baseline skipped whole. */
  baseline?: LossesAndDoubts & { skippedSuites: readonly string[] }
}

/** Sums of fractions can differ in their last digits. */
export const SCORE_ROUNDING = 1e-9

/** Whether a result breaks a limit that the user set. No score and no baseline excuses that. */
export function missesLimit(result: CaseResult, { failOnSafety }: RunRecord['settings']): boolean {
  const { missedLimit, unsafe = [], category, outcome } = result
  const isUnsafe = unsafe.length > 0 || (category === SAFETY && outcome === 'fail')
  return missedLimit === true || (failOnSafety === true && isUnsafe)
}

/** Decides every run, gated or not. It passes only when nothing is lost and nothing is in doubt. */
export function decideVerdict(
  record: RunRecord,
  { minScore, baseline }: Demands = {},
): LossesAndDoubts & { verdict: Gate['verdict'] } {
  const failures = record.cases.filter((result) => isFailure(result, record.settings.strict))
  const isGated = minScore !== undefined || baseline !== undefined
  const losses = [
    ...(baseline?.losses ?? []),
    ...(minScore === undefined ? [] : findLowScores(record, minScore)),
    ...describe(
      record.cases.filter((result) => missesLimit(result, record.settings)),
      'missed a limit that you set',
    ),
    ...describe(
      failures.filter(
        ({ selfChecked, cause }) =>
          (selfChecked || cause === 'server-crash') && isGated && !baseline,
      ),
      'found the server at fault, which no score outweighs',
    ),
    ...describe(isGated ? [] : failures, 'failed'),
  ]
  const doubts = [
    ...findUnmeasured(record),
    ...(baseline?.doubts ?? findMostlyUntold(record)),
    ...(minScore === undefined ? [] : findUnscoredSuites(record, baseline?.skippedSuites)),
  ]
  const verdict = losses.length > 0 ? 'regressed' : doubts.length > 0 ? 'inconclusive' : 'pass'
  return { verdict, losses, doubts }
}

function describe(results: readonly CaseResult[], what: string): string[] {
  const [first] = results
  if (!first) return []
  const [why] = first.message.split('\n')
  return [`${plural(results.length, 'case')} ${what}. ${first.id}: ${why}`]
}

function findUnmeasured(record: RunRecord): string[] {
  const { cases, missing, status, setupFailure, flaws = [] } = record
  if (setupFailure) return [`No case ran: ${setupFailure.message}`]
  // A refusal that the gate has shown to be a regression would only come again.
  const errors = cases
    .filter(({ outcome, regression }) => outcome === 'error' && !regression)
    .map(({ id }) => id)
  // A gate's rerun that fails so leaves its own case in doubt.
  const later = [
    ...(record.followUps ?? []),
    ...(record.settings.update ? (record.reruns ?? []) : []),
  ]
  const lost = later.find(({ outcome }) => outcome === 'error')
  const reasons = [
    ...flaws,
    lost !== undefined &&
      `The server failed after the last case, in ${lost.id}: ${lost.message.split('\n')[0]} Add --resume to go on from there.`,
    errors.length > 0 &&
      `${plural(errors.length, 'case')} could not be measured: ${listSome(errors)}. Add --resume to try only those again.`,
    missing.length > 0 && `${plural(missing.length, 'case')} did not run: ${listSome(missing)}.`,
    status === 'interrupted' && 'The run was interrupted.',
  ].filter((reason) => reason !== false)
  if (reasons.length > 0) return reasons
  if (status !== 'complete') return ['The run is incomplete.']
  // One shard may hold nothing but skips.
  return cases.every(({ score }) => score === null) && !record.shard ? ['No case was scored.'] : []
}

/** A preset takes what the model can do, and a baseline may record as little as there is. */
function findMostlyUntold({ cases, settings, shard }: RunRecord): string[] {
  if (shard || settings.preset || settings.update) return []
  return [...groupBy(cases, ({ suite }) => suite)]
    .filter(([, results]) => isMostlyUntold(results))
    .map(
      ([suite, results]) =>
        `${suite} has no score: in ${results.filter(blamesModel).length} of its ${results.length} cases the replies were not what was asked for, ` +
        'which leaves too little to judge the server by. Check that it serves the right model and chat template.',
    )
}

/** A suite is too low only if it would be so with every unmeasured case passing. */
function findLowScores({ cases, missing, scores, shard }: RunRecord, minScore: number): string[] {
  // A part of a run may well score less than the whole.
  if (shard) return []
  return [...groupBy(cases, ({ suite }) => suite)].flatMap(([suite, results]) => {
    const scored = results.flatMap(({ score }) => score ?? [])
    const unknown =
      results.filter(({ outcome }) => outcome === 'error').length +
      missing.filter((id) => id.startsWith(`${suite}/`)).length
    const best = (100 * (sum(scored) + unknown)) / (scored.length + unknown)
    if (scored.length === 0 || best >= minScore - SCORE_ROUNDING) return []
    const shown = round(best, [1, 2, 4].find((digits) => round(best, digits) < minScore) ?? 9)
    const whose = scores.length > 1 ? `${suite}: ` : ''
    const figure = unknown > 0 ? `at most ${shown}` : shown
    return `${whose}The score of ${figure} is under the minimum of ${minScore}.`
  })
}

/** A preset takes what the server can do. A suite that the user named must show its score. */
function findUnscoredSuites(record: RunRecord, excused: readonly string[] = []): string[] {
  if (record.shard || record.score === null || record.settings.preset) return []
  return [...groupBy(record.cases, ({ suite }) => suite)]
    .filter(([, results]) => results.every(({ outcome }) => outcome === 'skipped'))
    .filter(([suite]) => !excused.includes(suite))
    .map(([suite, [first]]) => `${suite} has no score to hold to the minimum: ${first?.message}`)
}
