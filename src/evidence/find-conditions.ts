import type { Conditions, Dimension } from '../run/reply-conditions.ts'
import { type Limits, rateOf, type Sides, weigh } from '../stats/worse.ts'
import type { Pools } from './pools.ts'
import {
  CONTRAST,
  dimensionsOf,
  pickConditions,
  suspectedConditions,
  tallyOpposite,
  tallyUnder,
} from './tally.ts'

/** Some eight dimensions are tried, and a condition that is named wrongly costs the user days. */
const LEVEL = 0.002
/** Follow-ups on each side of one contrast. */
const MOST = { before: 160, after: 320 }

/** The follow-ups under every suspected condition, against those that differ in one dimension. */
export interface Contrast extends Sides, Limits {
  dimension: Dimension
}

/** Only follow-ups are set against each other, since cases differ in many things at once. */
export function contrastConditions({ kind, fresh, followUps }: Pools): {
  suspected: Conditions
  contrasts: Contrast[]
} {
  const suspected = suspectedConditions([...fresh, ...followUps], kind)
  const after = tallyUnder(followUps, kind, suspected)
  const contrasts = dimensionsOf(suspected).map((dimension) => {
    const before = tallyOpposite(followUps, kind, suspected, dimension)
    return { dimension, before, after, level: LEVEL, most: MOST }
  })
  return { suspected, contrasts }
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
