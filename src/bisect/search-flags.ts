import { reduceList } from '../shrink/reduce.ts'
import type { State } from './search-values.ts'

/** Sets of flags are lists of positions, in order. */
export interface Culprits {
  culprits: number[]
  /** Further sets that fail without any of the culprits. */
  others: number[][]
  /** Sets that pass although a part of them fails. */
  goodAgain: number[][]
}

const isWithin = (part: readonly number[], whole: readonly number[]): boolean =>
  part.every((flag) => whole.includes(flag))

/** Finds the smallest set that fails, given that all `count` flags do and none does not. */
export async function searchFlags(
  count: number,
  test: (flags: number[]) => Promise<State>,
): Promise<Culprits> {
  const all = Array.from({ length: count }, (_, at) => at)
  const tried = new Map<string, { flags: number[]; state: State }>([
    ['', { flags: [], state: 'good' }],
    [all.join(), { flags: all, state: 'bad' }],
  ])
  const having = (wanted: State): number[][] =>
    [...tried.values()].filter(({ state }) => state === wanted).map(({ flags }) => flags)

  async function fails(flags: number[]): Promise<boolean> {
    const known = tried.get(flags.join())
    if (known) return known.state === 'bad'
    // A boot takes minutes, so a part of a set that passed is taken to pass.
    if (having('good').some((passed) => isWithin(flags, passed))) return false
    tried.set(flags.join(), { flags, state: await test(flags) })
    return fails(flags)
  }

  const found: number[][] = []
  for (let rest = all; await fails(rest); ) {
    const set = await reduceList(rest, fails)
    found.push(set)
    rest = rest.filter((flag) => !set.includes(flag))
  }
  const [culprits = all, ...others] = found.sort((a, b) => a.length - b.length)
  const goodAgain = having('good').filter((passed) => found.some((set) => isWithin(set, passed)))
  return { culprits, others, goodAgain }
}
