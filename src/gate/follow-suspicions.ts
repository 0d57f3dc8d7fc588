import { isModelCause } from '../causes.ts'
import { createFollowUp, type FollowUp } from '../evidence/follow-up.ts'
import { isRaised } from '../evidence/judge-rate.ts'
import { countWithDefect, restsOnContrast } from '../evidence/pools.ts'
import { suspectedConditions, WRONG_VALUE } from '../evidence/tally.ts'
import type { Run } from '../run/open-run.ts'
import { addCounts, groupsOf } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import { sum } from '../stats/summary.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { defectKinds } from './defect-kinds.ts'
import type { Standing } from './standing.ts'
import { openLedger } from './weigh-replies.ts'

/** With the cases' own, enough calls on a cached prefix to meet a fault in one of ten 99 times in 100. */
const PRESET_PROBES = 40
/** Below this many trials, a baseline's selection is too small to be worth any request of ours. */
const LEAST_TRIALS = 30
const PROBES_PER_WRONG_ANSWER = 32
const MAX_WRONG_ANSWERS = 4
/** One fault often shows as several kinds, and a run that has many is red whatever more is learnt. */
const MAX_KINDS = 3

/**
 * After the last case: measures each defect that the baseline showed less often, and finds the
 * conditions of those that have become more common. The verdict is then read from the counts.
 */
export async function followSuspicions(
  run: Run,
  lookup: BaselineLookup,
  standingOf: (result: CaseResult) => Standing,
  followUp: FollowUp = createFollowUp(run),
): Promise<void> {
  const { results, followUps } = run
  if (lookup.mismatch || run.server.facts.url === '') return
  const ledger = openLedger([...results, ...run.reruns], lookup)
  const regressions = results.filter((result) => standingOf(result).state === 'regressed')
  const confirmed = new Set(regressions.flatMap(defectKinds))
  const isLarge = sum(results.map((result) => trialsBefore(result, lookup))) >= LEAST_TRIALS
  if (run.settings.preset && isLarge && !run.isSettled()) await followUp.sample(PRESET_PROBES)

  const slips = results.filter(
    (result) => isModelCause(result.cause) && !result.selfChecked && wasSteady(result, lookup),
  )
  if (slips.length > 0 && lookup.baseline.followUps && confirmed.size === 0) {
    const count = PROBES_PER_WRONG_ANSWER * Math.min(MAX_WRONG_ANSWERS, slips.length)
    await followUp.look(conditionsOfSlips(results, slips), count)
  }

  const poolsOf = (kind: string) => () => ledger.poolsOf(kind, followUps)
  const countOfKind = (kind: string): number => {
    const { fresh, followUps: probed } = poolsOf(kind)()
    return countWithDefect([...fresh, ...probed], kind)
  }
  const kinds = ledger
    .kinds(followUps)
    .filter((kind) => countOfKind(kind) > 0)
    .sort(
      (a, b) =>
        Number(confirmed.has(b)) - Number(confirmed.has(a)) || countOfKind(b) - countOfKind(a),
    )
  let explained = 0
  for (const kind of kinds) {
    const poolsNow = poolsOf(kind)
    if (regressions.length === 0 && explained === 0) await followUp.establish(poolsNow)
    const pools = poolsNow()
    const needsContrast =
      restsOnContrast(pools) && ledger.isNew(kind) && countWithDefect(pools.followUps, kind) > 0
    if (!isLarge || !(confirmed.has(kind) || isRaised(pools) || needsContrast)) continue
    await followUp.explain(poolsNow)
    if (++explained === MAX_KINDS) return
  }
}

function trialsBefore(result: CaseResult, { referenceOf }: BaselineLookup): number {
  const reference = referenceOf(result)
  return typeof reference === 'string' ? 0 : reference.scores.length
}

function wasSteady(result: CaseResult, { referenceOf }: BaselineLookup): boolean {
  const reference = referenceOf(result)
  if (typeof reference === 'string' || reference.sampled) return false
  return reference.scores.length > 0 && reference.scores.every((score) => score === 1)
}

/** Which of a case's replies was wrong is unknown, so all of them are suspects. */
function conditionsOfSlips(results: readonly CaseResult[], slips: readonly CaseResult[]) {
  const repliesOf = (own: readonly CaseResult[]) =>
    groupsOf(addCounts(own.map((one) => one.replies)))
  const wrong = repliesOf(slips).map((group) => ({ ...group, defects: [WRONG_VALUE] }))
  const right = repliesOf(results.filter(({ outcome }) => outcome === 'pass'))
  // Batch noise is no finding, and a request alone is dear.
  const { batch: _, ...conditions } = suspectedConditions([...wrong, ...right], WRONG_VALUE)
  return conditions
}
