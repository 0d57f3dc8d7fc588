import { type CaseResult, isFailure } from '../run/result.ts'
import { blamesModel } from '../run/score.ts'
import type { EXCUSES } from '../run/sections/gate.ts'
import { missesLimit } from '../run/verdict.ts'
import type { BaselineLookup, Reference } from './baseline-lookup.ts'
import { type CaseJudgement, judgeCase, metricValues } from './judge-case.ts'
import { isKnown } from './known-failure.ts'
import type { FaultTally } from './one-fault.ts'

export const RECORD_AGAIN = 'If the server is sound, record the baseline again with --update.'

/** Why a case can be neither cleared nor blamed, worded to follow "the case is". */
export interface Doubt {
  what: string
  advice?: string
}

/** How one result stands against the baseline, before the suites are judged as wholes. */
export type Standing =
  | { state: 'regressed'; evidence: string }
  | { state: 'doubtful'; doubts: Doubt[] }
  | { state: keyof typeof EXCUSES | 'incomparable' }

/** All that a run has measured of one case. */
export interface Tries {
  trials: readonly CaseResult[]
  reruns: readonly CaseResult[]
}

/**
 * The one judge of a single case. A run asks it as each case ends, to stop early and to end that
 * case's test. The record asks it again, with the same tries.
 */
export function standingOf(
  result: CaseResult,
  { trials, reruns }: Tries,
  lookup: BaselineLookup,
  faults: FaultTally,
): Standing {
  const reference = lookup.referenceOf(result)
  if (lookup.mismatch) return { state: 'incomparable' }
  if (typeof reference === 'string') return { state: 'doubtful', doubts: [{ what: reference }] }
  const tries = [...trials, ...reruns]
  const judgement = judgeCase(tries, reference, lookup)
  const evidence = faults.evidenceAgainst(tries, judgement)
  if (evidence) return { state: 'regressed', evidence }
  const doubts = findDoubts({ trials, reruns }, judgement, reference, lookup)
  if (doubts.length > 0) return { state: 'doubtful', doubts }
  if (missesLimit(result, lookup.settings)) return { state: 'incomparable' }
  if (reference.newInPreset) return { state: 'unrecorded' }
  if (reference.scores.length === 0) return { state: 'incomparable' }
  return { state: isKnown(result, reference) ? 'known' : 'unconfirmed' }
}

/** Whether the baseline excuses a failure that stands so. */
export function isExcused(standing: Standing): standing is { state: keyof typeof EXCUSES } {
  return ['known', 'unconfirmed', 'unrecorded'].includes(standing.state)
}

function findDoubts(
  { trials, reruns }: Tries,
  judgement: CaseJudgement,
  { scores, metrics = {}, added, newInPreset }: Reference,
  { settings }: BaselineLookup,
): Doubt[] {
  if (scores.length === 0) {
    if (newInPreset || !trials.some((result) => isFailure(result, settings.strict))) return []
    const past = added ? 'not in the baseline' : 'skipped in the baseline'
    return [{ what: `failing, and ${past}`, advice: RECORD_AGAIN }]
  }
  const isUntold = (rerun: CaseResult): boolean => rerun.score === null && !blamesModel(rerun)
  const isOpen = judgement.state === 'suspect' || reruns.some(isUntold)
  const scored = trials.filter(({ score, missedLimit }) => score !== null && !missedLimit)
  const lacking = Object.keys(metrics).filter(
    (name) => metricValues(scored, name).length < scored.length,
  )
  return [
    ...(isOpen ? [{ what: 'worse at first try, and no rerun could confirm it' }] : []),
    ...lacking.map((name) => ({ what: `without ${name}` })),
  ]
}
