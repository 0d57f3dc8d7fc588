import type { Plan } from '../run/plan.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import { estimateOffline } from '../session/estimate-run.ts'
import { PASSES } from './find-signal.ts'
import { searchFlags } from './search-flags.ts'
import { type State, searchValues } from './search-values.ts'

const ENDS = 2
/** The places of the fault that are played through. */
const MAX_PLACES = 40
/** A server between the ends gets only the few cases that show the fault. */
const SECONDS_BETWEEN = 60

export interface BisectCost {
  /** The fewest and the most, when every server boots and there is one fault. */
  boots: [number, number]
  seconds: [number, number]
  /** Of those, the tests on the two ends. */
  secondsOnEnds: number
}

interface PlannedBisection {
  /** How many values or flags there are. */
  count: number
  of: 'values' | 'flags'
  plan: Plan
  baseline: Baseline | undefined
  bootSeconds: number
}

/** Plays the real search against made-up faults, and counts its boots. It launches nothing. */
export async function estimateBisection(planned: PlannedBisection): Promise<BisectCost> {
  const { count, of, plan, baseline, bootSeconds } = planned
  const places = Array.from({ length: Math.min(count, MAX_PLACES) }, (_, at) =>
    Math.floor(((at + 1) * count - 1) / Math.min(count, MAX_PLACES)),
  )
  const counts = await Promise.all(
    of === 'values'
      ? places.filter(Boolean).map((firstBad) => bootsForValues(count, firstBad))
      : places.flatMap((one) => places.map((other) => bootsForFlags(count, [one, other]))),
  )
  const secondsOf = (cases: Plan['cases']): number =>
    estimateOffline({ cases, settings: plan.context.settings, baseline }).seconds
  const repeated = plan.cases.filter(({ selfChecked, singleTrial }) => !selfChecked && !singleTrial)
  const secondsOnEnds = ENDS * secondsOf(plan.cases) + (PASSES - 1) * secondsOf(repeated)
  const secondsFor = (boots: number): number =>
    Math.round(boots * bootSeconds + secondsOnEnds + (boots - ENDS) * SECONDS_BETWEEN)
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)]
  return { boots: [fewest, most], seconds: [secondsFor(fewest), secondsFor(most)], secondsOnEnds }
}

function bootsForValues(count: number, firstBad: number): Promise<number> {
  return countBoots(
    (position: number) => position >= firstBad,
    (test) => searchValues({ good: 0, bad: count - 1, spent: ENDS, test }),
  )
}

function bootsForFlags(count: number, culprits: number[]): Promise<number> {
  return countBoots(
    (flags: number[]) => culprits.every((flag) => flags.includes(flag)),
    (test) => searchFlags(count, test),
  )
}

async function countBoots<T>(
  isBad: (candidate: T) => boolean,
  search: (test: (candidate: T) => Promise<State>) => Promise<unknown>,
): Promise<number> {
  const states: State[] = []
  await search(async (candidate) => {
    states.push(isBad(candidate) ? 'bad' : 'good')
    return isBad(candidate) ? 'bad' : 'good'
  })
  // A bad end that stays the only bad server is booted once more.
  return ENDS + states.length + Number(states.length > 0 && !states.includes('bad'))
}
