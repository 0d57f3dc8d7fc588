import { CALL_DEFECTS } from '../run/count-replies.ts'
import {
  CONDITIONS,
  type Condition,
  type Conditions,
  DIMENSIONS,
  type Dimension,
  maskOf,
} from '../run/reply-conditions.ts'
import type { ReplyGroup } from '../run/reply-counts.ts'
import { rateOf, type Tally } from '../stats/worse.ts'

export type Replies = readonly ReplyGroup[]

/** A call or an answer that is well formed and wrong. Only follow-ups know the right one. */
export const WRONG_VALUE = 'wrong-value'

export const isCallDefect = (kind: string): boolean => CALL_DEFECTS.includes(kind)

/** How many of the replies under these conditions had the defect, of those that could have. */
export function tallyUnder(replies: Replies, kind: string, under: Conditions = {}): Tally {
  const wanted = maskOf([...Object.values(under), ...(isCallDefect(kind) ? ['call'] : [])])
  let [bad, tries] = [0, 0]
  for (const { mask, defects, count } of replies) {
    if ((mask & wanted) !== wanted) continue
    tries += count
    if (defects.includes(kind)) bad += count
  }
  return { bad: Math.round(bad), tries: Math.round(tries) }
}

export function addTallies(tallies: readonly Tally[]): Tally {
  const add = (a: Tally, b: Tally): Tally => ({ bad: a.bad + b.bad, tries: a.tries + b.tries })
  return tallies.reduce(add, { bad: 0, tries: 0 })
}

export function oppositesOf(dimension: Dimension, condition?: Condition): Condition[] {
  return CONDITIONS[dimension].filter((other) => other !== condition)
}

/** The replies that differ from `under` in this one dimension. */
export function tallyOpposite(
  replies: Replies,
  kind: string,
  under: Conditions,
  dimension: Dimension,
): Tally {
  return addTallies(
    oppositesOf(dimension, under[dimension]).map((other) =>
      tallyUnder(replies, kind, { ...under, [dimension]: other }),
    ),
  )
}

/** A defect may need a condition if it is this many times rarer without it. */
export const CONTRAST = 3

/** The conditions that a defect may need: it has come under each, and hardly under its opposites. */
export function suspectedConditions(replies: Replies, kind: string): Conditions {
  const suspects = DIMENSIONS.flatMap((dimension) => {
    if (dimension === 'answer' && isCallDefect(kind)) return []
    const [lead] = oppositesOf(dimension)
      .map((condition) => ({ condition, ...tallyUnder(replies, kind, { [dimension]: condition }) }))
      .sort((a, b) => b.bad - a.bad)
    if (!lead || lead.bad === 0) return []
    const without = tallyOpposite(replies, kind, { [dimension]: lead.condition }, dimension)
    return CONTRAST * rateOf(without) < rateOf(lead) ? [[dimension, lead.condition]] : []
  })
  return Object.fromEntries(suspects)
}

export function pickConditions(from: Conditions, dimensions: readonly Dimension[]): Conditions {
  return Object.fromEntries(dimensions.flatMap((key) => (from[key] ? [[key, from[key]]] : [])))
}

export const dimensionsOf = (conditions: Conditions): Dimension[] =>
  DIMENSIONS.filter((dimension) => conditions[dimension])
