import type { Conditions, Dimension } from '../run/reply-conditions.ts'
import { type Limits, rateOf, type Sides, type Tally } from '../stats/worse.ts'
import type { Pools } from './pools.ts'
import {
  dimensionsOf,
  pickConditions,
  type Replies,
  suspectedConditions,
  tallyUnder,
  WRONG_VALUE,
} from './tally.ts'

/** Low, since each kind of defect is looked at after every round. */
export const LEVEL = 0.001
/** Lower still, since the condition is picked once the defects have been seen. */
export const CONDITION_LEVEL = 0.0003

/** These change what a sound model writes. The others change only how the server gets it to us. */
const MODEL_DIMENSIONS: Dimension[] = ['answer', 'depth', 'reasoning', 'sampling', 'turn']

export type RateComparison = Sides & Limits

/**
 * The ways in which a defect may have become more common: overall or under one condition, and in
 * all replies or in the follow-ups alone, which a baseline's known failures cannot blur.
 * `room` is how many more follow-ups may be sent.
 */
export function compareRates(pools: Pools, room: number): RateComparison[] {
  const { kind, fresh, cases, pastCases, followUps, pastFollowUps } = pools
  const suspected = suspectedConditions([...fresh, ...followUps], kind)
  const scopes = [{ now: followUps, past: [pastFollowUps], room }]
  if (kind !== WRONG_VALUE) {
    // A baseline that had no follow-ups cannot say how its model does on them. They may still bear
    // out a case that shows a defect which the baseline never had.
    const isBorneOut = tallyUnder(pastCases, kind).bad === 0 && tallyUnder(cases, kind).bad > 0
    const mayCount = pastFollowUps.length > 0 || isBorneOut
    scopes.push({
      now: mayCount ? [...cases, ...followUps] : cases,
      past: [[...pastCases, ...pastFollowUps], pastFollowUps],
      room: mayCount ? room : 0,
    })
  }
  const singles = dimensionsOf(suspected).map((dimension) => pickConditions(suspected, [dimension]))
  return scopes.flatMap(({ now, past, room }) => {
    const likeOurs = past.flatMap((replies) => talliesLike(replies, kind, suspected))
    return [{}, ...singles].flatMap((under, at) => {
      const after = tallyUnder(now, kind, under)
      const before = worstOf([...likeOurs, ...past.map((one) => tallyUnder(one, kind, under))])
      if (rateOf(after) <= rateOf(before) || before.tries === 0) return []
      const level = at === 0 ? LEVEL : CONDITION_LEVEL
      return { before, after, level, most: { after: after.tries + room } }
    })
  })
}

/**
 * Follow-ups crowd into the suspected conditions. A baseline that had the defect mostly there, or a
 * model that is weak there, must be held to its rate there and not to its average.
 */
function talliesLike(past: Replies, kind: string, suspected: Conditions): Tally[] {
  const own = suspectedConditions(past, kind)
  const shared = dimensionsOf(own).filter((dimension) => own[dimension] === suspected[dimension])
  return [[], shared, MODEL_DIMENSIONS].map((dimensions) =>
    tallyUnder(past, kind, pickConditions(suspected, dimensions)),
  )
}

/** The highest rate, and among equals the one that rests on most replies. */
export function worstOf(tallies: readonly Tally[]): Tally {
  const [worst] = tallies.toSorted((a, b) => rateOf(b) - rateOf(a) || b.tries - a.tries)
  return worst ?? { bad: 0, tries: 0 }
}
