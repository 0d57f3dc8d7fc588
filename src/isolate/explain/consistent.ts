import { isDear } from '../cost.ts'
import { alwaysFails, everFails } from '../experiment.ts'
import type { Explanation, Study } from '../study.ts'
import { type Cliff, describeCliff, findFloor, narrowCliff } from './cliff.ts'
import { describeCure, nameRoute, type RouteResult, tryOtherRoutes } from './route.ts'

/** What a failure that comes every time depends on. */
export interface FailureLimits extends RouteResult {
  floor?: Cliff['holds']
  cliff?: Cliff
}

/** Finds what else would make the case pass. What is known so far survives a halt. */
export async function findLimits(study: Study): Promise<FailureLimits> {
  const conditions: FailureLimits = { alike: [] }
  const learn = (more: Partial<FailureLimits>): void => {
    study.provisional = consistentExplanation(study, Object.assign(conditions, more))
  }
  learn({})
  learn({ floor: await findFloor(study) })
  learn(await tryOtherRoutes(study))
  if (conditions.floor) learn({ cliff: await narrowCliff(study, conditions.floor) })
  return conditions
}

function consistentExplanation(study: Study, conditions: FailureLimits): Explanation {
  const { victim, caveats } = study
  const explanation: Explanation = {
    verdict: 'consistent',
    summary: [describe(conditions), ...caveats].join(' '),
    cliff: conditions.cliff,
    passesWith: conditions.cure,
    sequence: [victim.id],
  }
  return {
    ...explanation,
    share: async (other) =>
      (await isAlike(study, other, conditions))
        ? { ...explanation, sequence: [other.victim.id] }
        : undefined,
  }
}

function describe({ cure, alike, floor, cliff }: FailureLimits): string {
  const routes = new Intl.ListFormat('en-GB').format(alike.map(nameRoute))
  const everywhere = `alone and cold, every time${routes && `, also ${routes}`}`
  if (cure) return [cliff && describeCliff(cliff), describeCure(cure)].filter(Boolean).join(' ')
  if (cliff) {
    return `${describeCliff(cliff)} The cause is the prompt's length: above that it fails ${everywhere}.`
  }
  return `Fails ${everywhere}: it is ${floor ? 'the level' : 'the request itself'}, not the order.`
}

/** Checks warm whether another failure is the same one. Only a cheap one is also run cold. */
async function isAlike(lead: Study, other: Study, conditions: FailureLimits): Promise<boolean> {
  const { cure, floor, cliff } = conditions
  const { victim, lab, repeated, cold, design } = other
  if (victim.cause !== lead.victim.cause) return false
  // Two scenarios that a model gets wrong say nothing about each other, unless both break together.
  const isMechanical = victim.cause !== null && victim.cause !== 'wrong-behaviour'
  const isOneFault = victim.group !== undefined && victim.group === lead.victim.group
  const isRelated = isMechanical || isOneFault || victim.scenario === lead.victim.scenario
  if (!isRelated && !floor && !cure) return false

  const ownFloor = await findFloor(other)
  if (Boolean(ownFloor) !== Boolean(floor)) return false
  const limit = cliff?.fails.level ?? lead.victim.pressure ?? 0
  if (ownFloor && (ownFloor.level >= limit || (victim.pressure ?? 0) < limit)) return false
  if (!(await alwaysFails(repeated, isDear(victim) ? 1 : 2))) return false
  if (cure) {
    const cured = design(nameRoute(cure), () => lab.run(victim.id, lab.cache, cure))
    return !(await everFails(cured, 1))
  }
  return isDear(victim) || isOneFault || alwaysFails(cold, 2)
}
