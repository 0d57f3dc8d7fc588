import { groupBy } from '../../group-by.ts'
import { sum } from '../../stats/summary.ts'
import type { Case } from '../case.ts'
import type { Executor, Placing } from './executor.ts'

/** About a minute of one request's decoding on a small GPU. */
const LONG_TOKENS = 500

export function isLongCase({ output }: Case): boolean {
  return (output?.tokens ?? 0) >= LONG_TOKENS
}

/**
 * Hands each case to `work` once those that it must follow are done, and gives each result on
 * demand. `work` adds the case to the executor at its placing, and may rerun it afterwards.
 */
export function runCases<T>(
  { isSerial }: Pick<Executor, 'isSerial'>,
  cases: readonly Case[],
  work: (testCase: Case, placing: Placing) => Promise<T>,
): (position: number) => Promise<T> {
  const sequenceOf = ({ suite, sequence }: Case) => sequence && `${suite} ${sequence}`
  const sequences = groupBy(cases, sequenceOf)
  const isLongSequence = new Map(
    [...sequences].map(([name, members]) => [
      name,
      name !== undefined && sum(members.map(({ output }) => output?.tokens ?? 0)) >= LONG_TOKENS,
    ]),
  )
  const results: Promise<T>[] = []
  const lastOfSequence = new Map<string, Promise<unknown>>()
  let allEarlier: Promise<unknown> = Promise.resolve()

  function handOutUpTo(position: number): void {
    for (const testCase of cases.slice(results.length, position + 1)) {
      const sequence = sequenceOf(testCase)
      const isLong = isLongCase(testCase) || isLongSequence.get(sequence)
      const placing = { rank: results.length, isLong }
      const turn = isSerial || testCase.alone ? allEarlier : lastOfSequence.get(sequence ?? '')
      const result = Promise.resolve(turn).then(() => work(testCase, placing))
      if (sequence) lastOfSequence.set(sequence, result)
      allEarlier = Promise.all([allEarlier, result]).then(() => undefined)
      // A rejection reaches whoever asks for that result.
      allEarlier.catch(() => {})
      results.push(result)
    }
  }

  return async (position) => {
    // One at a time, nothing runs ahead of the demand, so a caller that stops asking stops the run.
    handOutUpTo(isSerial ? position : cases.length)
    const result = results[position]
    if (!result) throw new RangeError(`There is no case at position ${position}.`)
    return result
  }
}
