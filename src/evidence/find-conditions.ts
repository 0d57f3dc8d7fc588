import type { Conditions, Dimension } from '../run/reply-conditions.ts'
import { chanceOfWorse, type Limits, rateOf, type Sides, weigh } from '../stats/worse.ts'
import { type Pools, restsOnContrast } from './pools.ts'
import {
  addTallies,
  CONTRAST,
  dimensionsOf,
  pickConditions,
  suspectedConditions,
  tallyOpposite,
  tallyUnder,
  WRONG_VALUE,
} from './tally.ts'

/** Some eight dimensions are tried, and a condition that is named wrongly costs the user days. */
const LEVEL = 0.002
/** Most faults need one condition, so a further one takes more proof. */
const FURTHER_LEVEL = 0.0001
/** The further follow-ups that each side of a contrast may hope for. */
const ROOM = 160
/** The defects that probes without a condition must have failed to show, before cases count too. */
const EXPECTED_BY_PROBES = 3

/** The follow-ups under every suspected condition, against those that differ in one dimension. */
export interface Contrast extends Sides, Limits {
  dimension: Dimension
}

/** The suspected conditions that follow-ups have not cleared, each against its opposites. */
export function contrastConditions(pools: Pools): { suspected: Conditions; contrasts: Contrast[] } {
  const { kind, fresh, followUps } = pools
  let suspected = suspectedConditions([...fresh, ...followUps], kind)
  // Cases differ in many things at once, so they make innocent conditions look guilty.
  for (;;) {
    const dimensions = dimensionsOf(suspected)
    const cleared = dimensions.find((dimension) => isCleared(pools, suspected, dimension))
    if (!cleared) break
    suspected = pickConditions(
      suspected,
      dimensions.filter((dimension) => dimension !== cleared),
    )
  }
  const after = tallyUnder(followUps, kind, suspected)
  const contrasts = dimensionsOf(suspected).map((dimension) => {
    const probed = tallyOpposite(followUps, kind, suspected, dimension)
    // Cases may finish what the probes have begun, unless the verdict itself rests on the contrast.
    const isBegun = probed.tries * rateOf(after) >= EXPECTED_BY_PROBES
    const takesCases = isBegun && kind !== WRONG_VALUE && !restsOnContrast(pools)
    const cases = takesCases ? [tallyOpposite(fresh, kind, suspected, dimension)] : []
    const before = addTallies([probed, ...cases])
    return {
      dimension,
      before,
      after,
      level: LEVEL,
      most: { before: before.tries + ROOM, after: after.tries + ROOM },
    }
  })
  contrasts.sort((a, b) => chanceOfWorse(a) - chanceOfWorse(b))
  const levelled = contrasts.map((one, at) => (at === 0 ? one : { ...one, level: FURTHER_LEVEL }))
  return { suspected, contrasts: levelled }
}

/** Whether the defect comes without this condition too. One late sighting may be the model's own. */
function isCleared(
  { kind, followUps }: Pools,
  suspected: Conditions,
  dimension: Dimension,
): boolean {
  const rate = rateOf(tallyUnder(followUps, kind, suspected))
  const without = tallyOpposite(followUps, kind, suspected, dimension)
  if (without.bad === 1) return without.tries * rate < 2
  return without.bad > 1 && CONTRAST * rateOf(without) >= rate
}

/** The conditions that a defect was shown to need. */
export function findConditions(pools: Pools): Conditions {
  const { suspected, contrasts } = contrastConditions(pools)
  const shown = contrasts.filter(
    (contrast) =>
      weigh(contrast, contrast) === 'worse' &&
      CONTRAST * rateOf(contrast.before) < rateOf(contrast.after),
  )
  return pickConditions(
    suspected,
    shown.map(({ dimension }) => dimension),
  )
}
