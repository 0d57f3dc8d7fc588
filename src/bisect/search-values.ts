/** `untested` stands for a server that did not boot, or whose results say neither. */
export type State = 'good' | 'bad' | 'untested'

/** Positions in the list of values. */
export interface Boundary {
  lastGood: number
  firstBad: number
  /** Good values that come after a bad one. */
  goodAgain: number[]
}

interface ValueSearch {
  /** The two ends, which are known to differ. */
  good: number
  bad: number
  /** The boots that it took to find them. */
  spent: number
  test(position: number): Promise<State>
}

/** A bisection never contradicts itself, so this many more values are tried to see if it holds. */
const SPOT_CHECKS = 2

/** Finds the first bad value. The spot checks use only the boots that the search left unspent. */
export async function searchValues({ good, bad, spent, test }: ValueSearch): Promise<Boundary> {
  const states = new Map<number, State>([
    [good, 'good'],
    [bad, 'bad'],
  ])
  const having = (state: State): number[] =>
    [...states.keys()].filter((at) => states.get(at) === state).sort((a, b) => a - b)
  const between = (low: number, high: number): number[] =>
    Array.from({ length: high - low - 1 }, (_, at) => low + 1 + at).filter((at) => !states.has(at))
  const middleOf = (open: number[]): number | undefined => open[Math.floor((open.length - 1) / 2)]
  const allowed = 2 + Math.ceil(Math.log2(bad - good)) + SPOT_CHECKS

  for (let checks = 0; ; ) {
    const firstBad = having('bad')[0] ?? bad
    const lastGood = having('good').findLast((at) => at < firstBad) ?? good
    let next = middleOf(between(lastGood, firstBad))
    // A bad end that stays the only bad value is booted once more.
    const boots = spent + states.size - 2 + Number(firstBad === bad)
    if (next === undefined && checks < SPOT_CHECKS && boots < allowed) {
      // An earlier bad value would change the answer, so that side goes first.
      const sides = [between(good - 1, lastGood), between(firstBad, bad + 1)]
      next = (checks++ === 0 ? sides : sides.toReversed()).map(middleOf).find(Number.isInteger)
    }
    if (next === undefined) {
      return { lastGood, firstBad, goodAgain: having('good').filter((at) => at > firstBad) }
    }
    states.set(next, await test(next))
  }
}
