import { searchFlags } from './search-flags.ts'
import { type State, searchValues } from './search-values.ts'

export const ENDS = 2
/** The places of the fault that are played through. */
const MAX_PLACES = 40

/**
 * The fewest boots and the most for `count` values or flags, when every server boots and there is
 * one fault. It plays the real search against made-up faults, and launches nothing.
 */
export async function estimateBoots(count: number, of: 'values' | 'flags'): Promise<number[]> {
  const places = Array.from({ length: Math.min(count, MAX_PLACES) }, (_, at) =>
    Math.floor(((at + 1) * count - 1) / Math.min(count, MAX_PLACES)),
  )
  const counts = await Promise.all(
    of === 'values'
      ? places.filter(Boolean).map((firstBad) => bootsForValues(count, firstBad))
      : places.flatMap((one) => places.map((other) => bootsForFlags(count, [one, other]))),
  )
  return [Math.min(...counts), Math.max(...counts)]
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
