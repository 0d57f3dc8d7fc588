import { tallyUnder } from '../evidence/tally.ts'
import { didNotPass } from '../isolate/experiment.ts'
import { untrialledId } from '../run/case-id.ts'
import type { StoredEvidence } from '../run/evidence-files.ts'
import type { RunRecord } from '../run/record.ts'
import { groupsOf } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import { rateOf } from '../stats/worse.ts'

const CHANCE_OF_MISSING = 0.01
const MAX_ROUNDS = 2000
/** A defect that the run saw in few replies more likely has a trigger than so low a rate. */
const LEAST_GUESSED_RATE = 0.05

/** The chance that a case's requests show its failure. `undefined` when they always did. */
export function estimateRate(
  { cases, reruns = [], evidence }: RunRecord,
  result: CaseResult,
  requests: StoredEvidence['requests'],
): number | undefined {
  const { id, cause } = result
  const tries = [...cases, ...reruns].filter((one) => untrialledId(one.id) === untrialledId(id))
  const failed = tries.filter(didNotPass).length
  const struck = requests.filter(({ seen }) => seen?.cause === cause).length
  const raised = evidence?.raised?.find(({ kind }) => kind === cause)
  const inRun = rateOf(tallyUnder(groupsOf(evidence?.replies), cause ?? ''))
  // One try that failed says nothing of how often, but the run's other replies do.
  const isUntold = tries.length <= 1 && struck === 1 && inRun > 0
  const perReply = raised ? rateOf(raised.now) : isUntold ? Math.max(LEAST_GUESSED_RATE, inRun) : 1
  const exposed = struck + requests.filter(({ seen }) => seen?.calls.length && !seen.cause).length
  const byReplies = 1 - (1 - perReply) ** Math.max(1, exposed)
  // One more pass is counted, since few tries overstate a rate.
  const rate = Math.min(byReplies, failed < tries.length ? failed / (tries.length + 1) : 1)
  return rate < 1 ? rate : undefined
}

/** How often to try, so that a bug of this rate is missed once in a hundred times. */
export function roundsFor(rate = 1): number {
  if (rate <= 0) return MAX_ROUNDS
  return Math.min(MAX_ROUNDS, Math.ceil(Math.log(CHANCE_OF_MISSING) / Math.log(1 - rate)))
}
