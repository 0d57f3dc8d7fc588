import { z } from 'zod'
import { type BisectSearch, compareEnds, type Ends, InconclusiveSearch } from './compare-ends.ts'
import { fillWithFlags, fillWithValue } from './fill-command.ts'
import type { Candidate } from './launcher.ts'
import { searchFlags } from './search-flags.ts'
import { type State, searchValues } from './search-values.ts'
import { classify, describeSymptomCount, type Signal, signalSchema } from './signal.ts'

export interface BisectAnswer {
  firstBad?: string
  lastGood?: string
  /** Values between those two that could not be tested. Any of them may be the true first. */
  untested?: string[]
  culprits?: string[]
  /** Further sets of flags that fail by themselves. */
  otherCulprits?: string[][]
  /** What passes although something before it, or a part of it, fails. */
  goodAgain: string[]
  signal: Signal
  unfollowed: string[]
  /** The run of the server that is to blame. */
  run: string
}

export async function bisectValues(
  search: BisectSearch,
  values: readonly string[],
): Promise<BisectAnswer> {
  const candidates = values.map((name, at) => ({
    key: String(at),
    name,
    command: fillWithValue(search.template, name),
  }))
  const at = (position: number): Candidate => candidates[position] as Candidate
  const ends = await compareEnds(search, candidates.slice(0, -1), candidates.toReversed())
  const { found, ...rest } = await follow(search, ends, async (test) => {
    const [good, bad] = [ends.good, ends.bad].map(({ key }) => Number(key)) as [number, number]
    const boundary = await searchValues({
      good,
      bad,
      spent: search.launcher.boots(),
      test: (position) => test(at(position)),
    })
    return { ...boundary, blamed: at(boundary.firstBad) }
  })
  return {
    firstBad: found.blamed.name,
    lastGood: at(found.lastGood).name,
    untested: values.slice(found.lastGood + 1, found.firstBad),
    goodAgain: found.goodAgain.map((position) => at(position).name),
    ...rest,
  }
}

export async function bisectFlags(
  search: BisectSearch,
  flags: readonly string[],
): Promise<BisectAnswer> {
  const named = (set: readonly number[]): string[] => flags.filter((_, at) => set.includes(at))
  const withFlags = (set: readonly number[]): Candidate => ({
    key: set.join(),
    name: named(set).join(' ') || 'none of the flags',
    command: fillWithFlags(search.template, named(set)),
  })
  const ends = await compareEnds(search, [withFlags([])], [withFlags([...flags.keys()])])
  const { found, ...rest } = await follow(search, ends, async (test) => {
    const sets = await searchFlags(flags.length, (set) => test(withFlags(set)))
    return { ...sets, blamed: withFlags(sets.culprits) }
  })
  return {
    culprits: named(found.culprits),
    otherCulprits: found.others.map(named),
    goodAgain: found.goodAgain.map((set) => withFlags(set).name),
    ...rest,
  }
}

const judgedSchema = signalSchema.shape.after.extend({
  state: z.enum(['good', 'bad', 'untested']),
})

/** Runs a search on the signal alone, and again with the cases before it if that was too little. */
async function follow<T extends { blamed: Candidate }>(
  { launcher, onStep }: BisectSearch,
  { bad, badRun, measure, signal: first, unfollowed }: Ends,
  find: (test: (candidate: Candidate) => Promise<State>) => Promise<T>,
): Promise<{ found: T } & Pick<BisectAnswer, 'signal' | 'unfollowed' | 'run'>> {
  for (const signal of first.inOrder ? [first] : [first, { ...first, inOrder: true }]) {
    const runs = new Map([[bad.key, badRun]])
    let sawBad = false
    async function test(candidate: Candidate): Promise<State> {
      const { found, problem, run } = await launcher.launch(candidate, {
        purpose: signal.inOrder ? 'in order' : 'alone',
        schema: judgedSchema,
        signal,
        work: (round) => classify(signal, measure, round),
        shown: ({ state }) => (state === 'bad' ? signal : undefined),
      })
      const state = found?.state ?? 'untested'
      onStep({
        name: candidate.name,
        state,
        run,
        detail: found ? describeSymptomCount(found) : `it did not boot: ${problem}`,
      })
      runs.set(candidate.key, run)
      sawBad ||= state === 'bad'
      return state
    }
    const before = launcher.boots()
    const found = await find(test)
    // When all came out good, the short test may be unable to show the fault on a fresh server.
    const isProven = sawBad || launcher.boots() === before || (await test(bad)) === 'bad'
    if (isProven) return { found, signal, unfollowed, run: runs.get(found.blamed.key) ?? badRun }
  }
  throw new InconclusiveSearch(
    `${bad.name} showed the fault on its first boot and not on a later one, so a boot cannot be judged. Try --repeat-and-isolate on it.`,
  )
}
