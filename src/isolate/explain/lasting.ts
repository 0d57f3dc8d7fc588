import { coldRunsFor } from '../cost.ts'
import { alwaysFails } from '../experiment.ts'
import { nameCases, predecessorsOf } from '../sequence.ts'
import type { Explanation, Study } from '../study.ts'
import { explainByClientState } from './client-state.ts'
import { findLimits } from './consistent.ts'
import { consultControl } from './control.ts'
import { inconclusive } from './inconclusive.ts'
import { findTrigger } from './restarts.ts'

/** With three cold runs that makes eleven, which a case that fails 70% of the time does 1 time in 50. */
const REPEATS = 8

/** For a case that now fails every time: is it our process, the whole server, or the case? */
export async function explainLastingFailure(
  study: Study,
  onset?: 'since-passing',
): Promise<Explanation | undefined> {
  const { repeated, cold } = study
  const explanation = (await explainByClientState(study)) ?? (await consultControl(study))
  if (explanation) return explanation
  if (!(await alwaysFails(cold, coldRunsFor(study.victim)))) return undefined
  study.ruledOut.add('the prefix cache')
  if (!(await alwaysFails(repeated, Math.max(2, REPEATS - repeated.failures.length)))) {
    return undefined
  }

  if (onset) {
    const why = 'It passed alone at first, then went bad and stayed bad.'
    study.provisional = inconclusive(
      study,
      `${why} Give --restart-command to bisect its predecessors.`,
    )
  } else if (repeated.failures.every(Boolean)) {
    const { cure, cliff } = await findLimits(study)
    // A server on which it passes another way is not polluted, and a restart would empty its cache.
    if (cure || cliff) return study.provisional
  } else return undefined
  // One restart clears the ground for all the diagnoses that follow.
  const worthRestarting = onset || study.lab.spent.restarts === 0
  return (worthRestarting && (await explainByLastingPollution(study))) || study.provisional
}

async function explainByLastingPollution(study: Study): Promise<Explanation | undefined> {
  const { id } = study.victim
  const predecessors = predecessorsOf(study)
  if (predecessors.length === 0) return undefined
  const trigger = await findTrigger(study, predecessors, id)
  if (!trigger || trigger === 'incurable') return undefined
  if (trigger === 'not-found') {
    return inconclusive(study, 'A restart cured it, and its predecessors did not bring it back.')
  }
  return {
    verdict: 'polluted',
    summary: `Fails only after ${nameCases(trigger)}, and then until the server is restarted.`,
    culprits: trigger,
    sequence: [...trigger, id],
  }
}
