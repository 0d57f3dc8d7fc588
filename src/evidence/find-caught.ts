import type { Conditions } from '../run/reply-conditions.ts'
import type { RunEvidence } from '../run/sections/evidence.ts'
import { chanceOfAtLeast } from '../stats/chance-of-at-least.ts'
import { chanceOfWorse, rateOf } from '../stats/worse.ts'
import { formatPercent } from '../text/format.ts'
import { CONDITION_LEVEL, LEVEL, worstOf } from './compare-rates.ts'
import type { Pools } from './pools.ts'
import { tallyUnder } from './tally.ts'

const RATES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5]
const POWER = 0.9
/** More replies than this would promise no rate in the list, and take long to reckon with. */
const MAX_TRIES = 20_000

/**
 * The lowest rate of a defect that this run would have met, and that `room` follow-ups would then
 * have told from the baseline's, nine times in ten.
 */
export function lowestCaught(pools: Pools, under: Conditions, room: number): number | undefined {
  const { kind, cases, pastCases, followUps, pastFollowUps } = pools
  const past = [...pastCases, ...pastFollowUps]
  const before = worstOf([tallyUnder(past, kind), tallyUnder(past, kind, under)])
  const counted = pastFollowUps.length > 0 ? [...cases, ...followUps] : cases
  const seen = Math.min(MAX_TRIES, tallyUnder(counted, kind, under).tries)
  const tries = seen + (pastFollowUps.length > 0 || before.bad === 0 ? room : 0)
  const level = under.cache ? CONDITION_LEVEL : LEVEL
  let needed = Math.ceil(rateOf(before) * tries)
  while (needed <= tries && chanceOfWorse({ before, after: { bad: needed, tries } }) > level)
    needed++
  return RATES.find((rate) => {
    if (rate * tries < needed) return false
    const met = 1 - (1 - rate) ** seen
    return met * chanceOfAtLeast(needed, Array<number>(tries).fill(rate)) >= POWER
  })
}

/** What a pass could have missed, in plain words. */
export function describeCaught({
  replies,
  calls,
  cachedCalls,
}: RunEvidence['caught'] = {}): string {
  const [rate, what] = calls === undefined ? [replies, 'replies'] : [calls, 'tool calls']
  if (rate === undefined) {
    return 'This run had too few replies to catch a fault that comes and goes. Only one that strikes a case every time would have shown.'
  }
  const cached =
    cachedCalls === undefined
      ? ''
      : `, or ${formatPercent(cachedCalls)} of those on a cached prefix`
  return `This run would have caught a fault that spoils ${formatPercent(rate)} of ${what}${cached}. A rarer one could pass.`
}
