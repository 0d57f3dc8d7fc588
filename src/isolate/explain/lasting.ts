import { alwaysFails } from '../experiment.ts'
import { nameCases, predecessorsOf } from '../sequence.ts'
import type { Finding, Study } from '../study.ts'
import { explainByClientState } from './client-state.ts'
import { consultControl } from './control.ts'
import { inconclusive } from './inconclusive.ts'
import { findTrigger } from './restarts.ts'

/** With the cold runs that makes eleven, which a case that fails 70% of the time does 1 time in 50. */
const REPEATS = 8
const COLD_RUNS = 3

/** For a case that now fails every time: is it our process, the whole server, or the case? */
export async function explainLastingFailure(
  study: Study,
  onset?: 'since-passing',
): Promise<Finding | undefined> {
  const { repeated, cold } = study
  const finding = (await explainByClientState(study)) ?? (await consultControl(study))
  if (finding) return finding
  if (!(await alwaysFails(cold, COLD_RUNS))) return undefined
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
    study.provisional = consistentFinding(study)
  } else return undefined
  // One restart clears the ground for all the diagnoses that follow.
  const worthRestarting = onset || study.lab.spent.restarts === 0
  return (worthRestarting && (await explainByLastingPollution(study))) || study.provisional
}

async function explainByLastingPollution(study: Study): Promise<Finding | undefined> {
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

function consistentFinding(study: Study): Finding {
  const { victim } = study
  const caveats = study.caveats.map((caveat) => ` ${caveat}`).join('')
  return {
    verdict: 'consistent',
    summary: `Fails alone and cold, every time: it is the case or its level, not the order.${caveats}`,
    sequence: [victim.id],
    async share(other) {
      // Two scenarios that a model gets wrong say nothing about each other.
      const mechanical = victim.cause !== null && victim.cause !== 'wrong-behaviour'
      const related = mechanical || other.victim.scenario === victim.scenario
      if (!related || other.victim.cause !== victim.cause) return undefined
      const holds = (await alwaysFails(other.repeated, 2)) && (await alwaysFails(other.cold, 2))
      return holds ? consistentFinding(other) : undefined
    },
  }
}
