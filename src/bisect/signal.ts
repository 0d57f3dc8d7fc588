import { z } from 'zod'
import type { CaseResult } from '../run/result.ts'
import { rateOf, type Tally, tallyOf } from '../stats/worse.ts'
import type { State } from './search-values.ts'
import { type GoodEnd, showsSymptom } from './symptoms.ts'

const tallySchema = z.object({ bad: z.number(), tries: z.number() })

/** What tells the two ends apart, and so is all that the servers between them run. */
export const signalSchema = z.object({
  cases: z.array(z.string()),
  symptom: z.string(),
  /**
   * - `repeated`: the cases run until their rate is plainly that of one end.
   * - `once`: each allows for noise by itself, so one failure decides.
   * - `majority`: they are samples, of which any change of kernels flips a few.
   */
  method: z.enum(['repeated', 'once', 'majority']),
  /** The fault needs the cases before these, so each round replays them. */
  inOrder: z.boolean(),
  /** How often the symptom showed at the good end, and at the bad one. */
  before: tallySchema,
  after: tallySchema,
})

export type Signal = z.infer<typeof signalSchema>

/** Runs these cases once more on the server that is up. `inOrder` adds all that come before them. */
export type Round = (cases: readonly string[], inOrder?: boolean) => Promise<CaseResult[]>

export function countSymptom(
  good: GoodEnd,
  symptom: string,
  results: readonly CaseResult[],
): Tally {
  return tallyOf(results.flatMap((result) => showsSymptom(good, symptom, result) ?? []))
}

export function describeSymptomCount({ bad, tries }: Tally): string {
  return tries === 0
    ? 'it fails in another way'
    : `the fault showed in ${bad} of ${tries} ${tries === 1 ? 'try' : 'tries'}`
}

/** One wrong step spoils the whole search. */
const ODDS = 1000
/** Enough to clear a server of a fault that strikes one try in twenty. */
const MAX_TRIES = 400
const MAX_BLIND_ROUNDS = 3

/** Tells which end a server is like, by Wald's sequential test. */
export async function classify(
  signal: Signal,
  good: GoodEnd,
  round: Round,
): Promise<Tally & { state: State }> {
  const { cases, symptom, method, inOrder, before, after } = signal
  // A few tries make each end's rate look more extreme than it is.
  const atBad = (after.bad - Math.sqrt(after.bad) / 2) / after.tries
  const ifGood = Math.max(atBad / 4, (before.bad + 0.5) / (before.tries + 1))
  const ifBad = Math.min(0.9, Math.max(ifGood * 1.2, atBad))
  const total = { bad: 0, tries: 0 }
  for (let number = 1; Math.max(number, total.tries) <= MAX_TRIES; number++) {
    const latest = countSymptom(good, symptom, await round(cases, inOrder))
    total.bad += latest.bad
    total.tries += latest.tries
    const { bad, tries } = total
    if (tries === 0) {
      if (method !== 'repeated' || number >= MAX_BLIND_ROUNDS) break
      continue
    }
    if (method !== 'repeated') {
      const isBad = method === 'once' ? bad > 0 : bad > tries / 2
      return { ...total, state: isBad ? 'bad' : 'good' }
    }
    const evidence =
      bad * Math.log(ifBad / ifGood) + (tries - bad) * Math.log((1 - ifBad) / (1 - ifGood))
    if (evidence >= Math.log(ODDS)) return { ...total, state: 'bad' }
    // A fault of the prefix cache spares the first round after a boot.
    const isWarm = number >= 2 && rateOf(latest) < 1
    if (evidence <= -Math.log(ODDS) && isWarm) return { ...total, state: 'good' }
  }
  return { ...total, state: 'untested' }
}
