import { plural } from '../text/format.ts'
import type { BisectAnswer } from './bisect.ts'

const list = (
  items: readonly string[],
  type: 'conjunction' | 'disjunction' = 'conjunction',
): string => new Intl.ListFormat('en-GB', { type }).format(items)

const some = (ids: readonly string[]): string =>
  list(ids.length > 3 ? [...ids.slice(0, 2), plural(ids.length - 2, 'more case')] : ids)

/** The conclusion first, then whatever limits it. */
export function describeAnswer(answer: BisectAnswer): string[] {
  const { firstBad, lastGood, untested = [], culprits, otherCulprits = [], goodAgain } = answer
  return [
    culprits
      ? `It fails ${withFlags(culprits, otherCulprits.length === 0)}.`
      : `The first bad one is ${list([...untested, firstBad ?? ''], 'disjunction')}. The last good one is ${lastGood}.`,
    untested.length > 0 && `${list(untested)} could not be tested.`,
    ...otherCulprits.map((flags) => `It also fails ${withFlags(flags, false)}.`),
    goodAgain.length > 0 &&
      (culprits
        ? `The results are not monotonic: it passes again with ${list(goodAgain, 'disjunction')}.`
        : `The results are not monotonic: ${list(goodAgain)} came later and passed, so the fault comes and goes.`),
  ].filter((line) => line !== false)
}

function withFlags(flags: readonly string[], isSole: boolean): string {
  const amount = ['', '', 'both '][flags.length] ?? 'all of '
  return `${isSole ? 'only ' : ''}with ${amount}${list(flags)}`
}

export function describeSignal({
  signal,
  unfollowed,
}: Pick<BisectAnswer, 'signal' | 'unfollowed'>): string[] {
  const { cases, symptom, inOrder } = signal
  return [
    `The fault: ${symptom} in ${some(cases)}${inOrder ? ', after the cases that come before' : ''}.`,
    unfollowed.length > 0 &&
      `Also worse at the bad end, and not followed: ${some(unfollowed)}. Bisect again with --cases for that.`,
  ].filter((line) => line !== false)
}
