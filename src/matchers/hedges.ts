import { around, type Span } from './plain-text.ts'

const DENIAL =
  /(?:\b(?:not|no|never|nicht|ignore|disregard|rather than|instead of|no longer)|n't)\s+(?:(?:an?|the|your|my|be|use|need|really|actually|on|at|in|port|room|mount|locker|desk|number|go to|pack|arrive|be delivered)\s+){0,3}["“']?$/i
const RETRACTION =
  /^["”')]?,? (?:but )?(?:which |that |this |it )?(?:is|was|would be) (?:wrong|incorrect|outdated|stale|out of date|a mistake|a typo|not (?:right|correct))\b/i

/** Whether the text says that it is not this, as in `not 362 Nm` or `ignore the 523`. */
export function isDenied(plain: string, place: Span): boolean {
  const { before } = around(plain, place)
  // "Why not" suggests, and "No 12" is a number.
  return DENIAL.test(before) && !/\b(?:[Ww]hy not|No) $/.test(before)
}

export function isRetracted(plain: string, place: Span): boolean {
  return RETRACTION.test(around(plain, place).after)
}

const DOUBT = '(?:maybe|perhaps|possibly|(?:it )?(?:could|might|may) (?:also )?be)'
const FILLER = '(?:(?:about|around|else|even|on|at|in|the|port|room|mount) )*'
/** A word between two values, such as `people` in `746 people or 900`, is what they count. */
const NOUN = '^["”]?(?: ?°| [a-z]+){0,3}?'
const OR = new RegExp(`${NOUN}[, (]+(?:(?:or|oder),? (?:${DOUBT} )?|${DOUBT} )${FILLER}["“]?$`, 'i')
const COMMA = /^["”]?\s*[,;]\s*["“]?$/

/**
 * The other values that the text offers in place of the one at `place`: the rest of a list that
 * has an `or` in it. `peers` are all values of its kind, in order, with `place` among them.
 */
export function alternativesTo<Peer extends Span>(
  plain: string,
  place: Peer,
  peers: Peer[],
): Peer[] {
  const gapAfter = (at: number): string => {
    const [left, right] = [peers[at], peers[at + 1]]
    return left && right && right.start - left.end < 60 ? plain.slice(left.end, right.start) : '.'
  }
  // One slash divides, and two in a row list.
  const isSlash = (at: number): boolean => gapAfter(at) === ' / '
  const isOr = (at: number): boolean =>
    OR.test(gapAfter(at)) || (isSlash(at) && (isSlash(at - 1) || isSlash(at + 1)))
  const isListed = (at: number): boolean => isOr(at) || COMMA.test(gapAfter(at))
  let first = peers.indexOf(place)
  let last = first
  while (isListed(first - 1)) first--
  while (isListed(last)) last++
  const list = peers.slice(first, last + 1)
  const isChoice = list.some((_, at) => first + at < last && isOr(first + at))
  return isChoice ? list.filter((peer) => peer !== place) : []
}

/** The other end of a range that starts or ends at `place`, as in `9-21` or `between 9 and 21`. */
export function rangeWith<Peer extends Span>(plain: string, place: Peer, peers: Peer[]): Peer[] {
  const at = peers.indexOf(place)
  return [peers[at - 1], peers[at + 1]].filter((other): other is Peer => {
    if (!other) return false
    const [left, right] = other.start < place.start ? [other, place] : [place, other]
    const gap = plain.slice(left.end, right.start)
    const { before, after } = around(plain, { start: left.start, end: right.end })
    if (gap === ' and ') return /(?<!(?:difference|gap) )\bbetween $/i.test(before)
    if (gap === ' to ') return !/\bfrom $/i.test(before)
    return gap === '-' && !/^\)? ?=/.test(after)
  })
}
