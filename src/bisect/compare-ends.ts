import { z } from 'zod'
import { PlainError } from '../errors.ts'
import { type CaseResult, countOutcomes } from '../run/result.ts'
import { chanceOfWorse } from '../stats/worse.ts'
import { plural } from '../text/format.ts'
import { findSignal, PASSES } from './find-signal.ts'
import type { Candidate, Launcher } from './launcher.ts'
import type { State } from './search-values.ts'
import { countSymptom, describeSymptomCount, type Signal, signalSchema } from './signal.ts'
import { type GoodEnd, measureBy } from './symptoms.ts'

/** The search cannot name a cause. The message says why. */
export class InconclusiveSearch extends PlainError {
  readonly monotonic: false | undefined

  constructor(message: string, monotonic?: false) {
    super('NoAnswer', message)
    this.monotonic = monotonic
  }
}

export interface BisectSearch {
  /** The launch command, with `{}` in it. */
  template: string
  launcher: Launcher
  /** The selected cases, in order. */
  cases: string[]
  /** Told of each server as it is judged. */
  onStep(step: BootOutcome): void
}

export interface BootOutcome {
  name: string
  state: State
  /** The counts, or why it is untested. */
  detail: string
  run: string
}

export interface Ends {
  good: Candidate
  bad: Candidate
  badRun: string
  measure: GoodEnd
  signal: Signal
  unfollowed: string[]
}

const differenceSchema = z.object({
  signal: signalSchema.optional(),
  isTentative: z.boolean().optional(),
  unfollowed: z.array(z.string()),
})

/**
 * Runs the whole selection on both ends, and gives what tells them apart. The candidates for an end
 * go from the outside in, and the first that boots is taken.
 */
export async function compareEnds(
  search: BisectSearch,
  goodEnds: Candidate[],
  badEnds: Candidate[],
): Promise<Ends> {
  const { launcher, cases, onStep } = search
  const { good, run: goodRun } = await findGoodEnd(search, goodEnds)
  const measure = launcher.adopt(goodRun)
  const { methodOf } = launcher

  const place = badEnds.findIndex(({ key }) => key === good.key)
  let lastProblem = ''
  for (const bad of place < 0 ? badEnds : badEnds.slice(0, place)) {
    const { found, problem, run } = await launcher.launch(bad, {
      purpose: 'bad end',
      schema: differenceSchema,
      work: (round) => findSignal({ good: measure, round, cases, methodOf }),
      shown: ({ signal }) => signal,
    })
    if (!found) {
      lastProblem = ` ${bad.name}: ${problem}`
      onStep({ name: bad.name, state: 'untested', detail: `it did not boot: ${problem}`, run })
      continue
    }
    const signal =
      found.isTentative && found.signal
        ? await settle(launcher, good, measure, found.signal)
        : found.signal
    if (signal) {
      onStep({ name: bad.name, state: 'bad', detail: describeSymptomCount(signal.after), run })
      return { good, bad, badRun: run, measure, signal, unfollowed: found.unfollowed }
    }
    const resultsOf = (id: string): CaseResult[] => launcher.open(id).record.cases
    throw explainAlike(good, bad, resultsOf(goodRun), resultsOf(run))
  }
  throw new InconclusiveSearch(`There is no bad end that boots.${lastProblem}`)
}

async function findGoodEnd(
  { launcher, cases, onStep }: BisectSearch,
  goodEnds: Candidate[],
): Promise<{ good: Candidate; run: string }> {
  const repeatable = cases.filter((id) => launcher.methodOf(id) === 'repeated')
  let lastProblem = ''
  for (const good of goodEnds) {
    const {
      found,
      problem = found?.problem,
      run,
    } = await launcher.launch(good, {
      purpose: 'good end',
      schema: z.object({ problem: z.string().optional() }),
      async work(round, setupProblem) {
        for (let pass = 1; pass <= PASSES; pass++) await round(pass === 1 ? cases : repeatable)
        return { problem: setupProblem }
      },
    })
    if (problem === undefined) {
      const results = launcher.open(run).record.cases
      const { pass, skipped } = countOutcomes(results)
      const detail = `it is the measure, and passes ${pass} of ${plural(results.length - skipped, 'case')}`
      onStep({ name: good.name, state: 'good', detail, run })
      return { good, run }
    }
    lastProblem = `${good.name}: ${problem}`
    onStep({ name: good.name, state: 'untested', detail: `it did not boot: ${problem}`, run })
  }
  throw new InconclusiveSearch(`There is no good end that boots. ${lastProblem}`)
}

/** Goes back to the good end, for as many tries as the bad end had. */
async function settle(
  launcher: Launcher,
  good: Candidate,
  measure: GoodEnd,
  signal: Signal,
): Promise<Signal | undefined> {
  const { found } = await launcher.launch(good, {
    purpose: 'good end again',
    schema: signalSchema.shape.before,
    signal,
    async work(round) {
      const seen: CaseResult[] = []
      while (seen.length < signal.after.tries)
        seen.push(...(await round(signal.cases, signal.inOrder)))
      return countSymptom(measure, signal.symptom, seen)
    },
  })
  const settled = found && { ...signal, before: found }
  return settled && chanceOfWorse(settled) <= 0.005 ? settled : undefined
}

function explainAlike(
  good: Candidate,
  bad: Candidate,
  before: CaseResult[],
  after: CaseResult[],
): InconclusiveSearch {
  const reversed = measureBy(after)
  const better = before.find((result) => result.outcome !== 'pass' && reversed.symptomOf(result))
  const failing = before.find(({ outcome }) => outcome === 'fail' || outcome === 'error')
  const head = `There is nothing to bisect: on these cases, ${bad.name} is no worse than ${good.name}.`
  if (better) {
    const why = 'the results are not monotonic, or the order is reversed. The good end goes first'
    return new InconclusiveSearch(`${head} It is better on ${better.id}: ${why}.`, false)
  }
  const advice = failing
    ? `Both fail ${failing.id}. If that is the fault, start from an earlier good end.`
    : 'Select cases that show the fault.'
  return new InconclusiveSearch(`${head} ${advice}`)
}
