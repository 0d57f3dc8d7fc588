import { mean, percentile, sum } from './summary.ts'
import { wilsonInterval } from './wilson.ts'

// The one test of "worse". If nothing changed, the tries before and after are interchangeable, so
// it asks how often they would then fall as badly as they did. A speed is held to it too: each
// measurement is one try, and a bad one if `isSlower`.

export interface Tally {
  bad: number
  tries: number
}

export interface Sides {
  before: Tally
  after: Tally
}

export function tallyOf(failures: readonly boolean[]): Tally {
  return { bad: failures.filter(Boolean).length, tries: failures.length }
}

export const rateOf = ({ bad, tries }: Tally): number => bad / Math.max(1, tries)

/** Fisher's exact test, one-sided: the chance of this many bad tries after, or more. */
export function chanceOfWorse({ before, after }: Sides): number {
  const bad = before.bad + after.bad
  const most = Math.min(bad, after.tries)
  let logChance =
    logChoose(after.tries, after.bad) +
    logChoose(before.tries, before.bad) -
    logChoose(before.tries + after.tries, bad)
  let chance = 0
  for (let count = after.bad; count <= most; count++) {
    chance += Math.exp(logChance)
    const ways = (after.tries - count) * (bad - count)
    logChance += Math.log(ways / ((count + 1) * (before.tries - bad + count + 1)))
  }
  return Math.min(1, chance)
}

function logChoose(total: number, picked: number): number {
  let log = 0
  for (let at = 0; at < Math.min(picked, total - picked); at++) {
    log += Math.log((total - at) / (at + 1))
  }
  return log
}

export interface Limits {
  /** How unlikely the difference must be if nothing changed. Lower it for each further look. */
  level: number
  /** The tries that each side may have in the end. A side with no number gets no more. */
  most: { before?: number; after?: number }
  /**
   * A side that never went wrong vouches for itself, however few its tries, once all of `most.after`
   * have gone wrong. Fisher's test alone could never convict against one or two tries.
   */
  vouches?: boolean
}

/** `open` while more tries could well show it to be worse. `held` is no proof that it is as good. */
export type Weight = 'worse' | 'open' | 'held'

/** The rate that further tries are given the benefit of, in standard errors above the one seen. */
const HOPE = 1

export function weigh(sides: Sides, { level, most, vouches }: Limits): Weight {
  const { before, after } = sides
  if (chanceOfWorse(sides) <= level) return 'worse'
  const [lastBefore, lastAfter] = [most.before ?? before.tries, most.after ?? after.tries]
  const isUnbroken = before.tries > 0 && before.bad === 0 && after.bad === after.tries
  if (vouches && isUnbroken) return after.tries >= lastAfter ? 'worse' : 'open'
  if (before.tries >= lastBefore && after.tries >= lastAfter) return 'held'
  const atBest = {
    before: extend(before, lastBefore, wilsonInterval(before.bad, before.tries, HOPE)[0]),
    after: extend(after, lastAfter, wilsonInterval(after.bad, after.tries, HOPE)[1]),
  }
  return chanceOfWorse(atBest) <= level ? 'open' : 'held'
}

function extend({ bad, tries }: Tally, last: number, rate: number): Tally {
  const more = Math.max(0, last - tries)
  return { bad: bad + Math.round(more * rate), tries: tries + more }
}

/**
 * Asks for `more` tries until one of the comparisons that `look` gives is worse, or none is open.
 * It gives the worse ones. `more` gets the open ones, and gives `false` when it can get no further.
 */
export async function repeatUntilClear<T extends Sides & Limits>(
  look: () => readonly T[],
  more: (open: [T, ...T[]]) => Promise<unknown>,
): Promise<T[]> {
  for (let canGoOn = true; ; ) {
    const comparisons = look()
    const weights = comparisons.map((comparison) => weigh(comparison, comparison))
    const worse = comparisons.filter((_, at) => weights[at] === 'worse')
    const [first, ...others] = comparisons.filter((_, at) => weights[at] === 'open')
    if (worse.length > 0 || !first || !canGoOn) return worse
    canGoOn = (await more([first, ...others])) !== false
  }
}

/** A figure's usual value, and how far it strays. */
export interface Noise {
  median: number
  sd: number
}

/** The value farthest from the median is left out: one slow start would hide every later slowdown. */
export function measureNoise(values: readonly number[]): Noise {
  const median = percentile(values, 50) ?? 0
  const byDistance = values.toSorted((a, b) => Math.abs(a - median) - Math.abs(b - median))
  const usual = values.length >= 5 ? byDistance.slice(0, -1) : byDistance
  const centre = mean(usual) ?? 0
  const variance = sum(usual.map((value) => (value - centre) ** 2)) / Math.max(1, usual.length - 1)
  return { median, sd: Math.sqrt(variance) }
}

/** How far a figure must move to count: 3 standard deviations, and `share` of its usual value. */
export function marginOf({ median, sd }: Noise, share = 0.05): number {
  return Math.max(3 * sd, share * Math.abs(median))
}

/** Whether one measurement is worse than usual, beyond the margin. */
export function isSlower(
  value: number,
  usual: Noise,
  better: 'higher' | 'lower',
  share?: number,
): boolean {
  return (better === 'higher' ? 1 : -1) * (usual.median - value) > marginOf(usual, share)
}
