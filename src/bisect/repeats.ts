import type { CaseResult } from '../run/result.ts'
import { rateOf, repeatUntilClear, type Tally } from '../stats/worse.ts'
import { countSymptom, type Round, type Signal } from './signal.ts'
import { type GoodEnd, LOWER_SCORE } from './symptoms.ts'

export interface BadEnd {
  good: GoodEnd
  round: Round
  /** The selected cases, in order. */
  cases: readonly string[]
  methodOf(id: string): Signal['method']
}

export interface FoundSignal {
  signal: Signal
  /** The fault comes and goes, and the good end had too few tries to be called free of it. */
  isTentative?: boolean
}

const MAX_CANDIDATES = 24
const MAX_CASES = 6
const MAX_ROUNDS = 12
/** Without a single failure in this many tries, the first one was chance or needs other cases. */
const QUIET_TRIES = 12
/** A defect is seldom chance, so one that comes and goes is waited for this many times as long. */
const DEFECT_PATIENCE = 3
/** Enough failures to estimate a rate from. A fault that comes and goes needs more. */
const MIN_SHOWN = 10
const MAX_TRIES = 120
const CONTROL_TRIES = 3

/** Repeats cases on the bad end until it is clear which of them fail more than on the good one. The cheapest come first. */
export async function confirmByRepeats(
  end: BadEnd,
  candidates: string[],
  symptom: string,
  pass: readonly CaseResult[],
): Promise<FoundSignal | undefined> {
  const isSpoilt = await hasStayedBad(end, candidates, symptom, pass)
  const cheapest = candidates.slice(0, MAX_CANDIDATES)
  const alone = isSpoilt ? undefined : await repeat(end, cheapest, symptom, false)
  if (alone && !alone.isTentative) return alone
  const hasOthers = end.cases.length > candidates.length || isSpoilt
  // A replay runs all that comes before its last case, so it takes the first few, of one suite.
  const failed = pass.filter(({ id }) => candidates.includes(id))
  const earliest = failed
    .filter(({ suite }) => suite === failed[0]?.suite)
    .slice(0, MAX_CASES)
    .map(({ id }) => id)
  const inOrder = hasOthers ? await repeat(end, earliest, symptom, true) : undefined
  return inOrder && !inOrder.isTentative ? inOrder : (alone ?? inOrder)
}

async function repeat(
  { good, round }: BadEnd,
  candidates: string[],
  symptom: string,
  inOrder: boolean,
): Promise<FoundSignal | undefined> {
  const seen: CaseResult[] = []
  const before = (ids: string[]): Tally => countSymptom(good, symptom, ids.flatMap(good.triesOf))
  const now = (ids: string[]): Tally =>
    countSymptom(
      good,
      symptom,
      seen.filter(({ id }) => ids.includes(id)),
    )
  const patience = symptom === LOWER_SCORE || inOrder ? 1 : DEFECT_PATIENCE
  const most = MAX_ROUNDS * Math.max(candidates.length, patience * patience)
  const compare = (ids: string[], level: number) => ({
    ids,
    before: before(ids),
    after: now(ids),
    level,
    // The good end can be booted again, so its few tries are no reason to stop.
    most: { before: MAX_TRIES, after: Math.max(most, MAX_TRIES) },
  })

  let rounds = 0
  const runRound = async (): Promise<boolean> => {
    seen.push(...(await round(candidates, inOrder)))
    // A replay is dear, so it goes on only for a case that it keeps failing.
    const isIdle = inOrder && candidates.every((id) => rateOf(now([id])) <= 0.5)
    return !(++rounds >= 2 && isIdle) && rounds * candidates.length < most
  }
  const isQuiet = (): boolean =>
    now(candidates).bad === 0 && (rounds < 2 || seen.length < patience * QUIET_TRIES)
  while (isQuiet() && (await runRound()));
  if (now(candidates).bad === 0) return undefined
  // Together they need few rounds, and alone one case can stand out among noisy ones.
  const worse = await repeatUntilClear(
    () => [compare(candidates, 0.001), ...candidates.map((id) => compare([id], 0.003))],
    runRound,
  )
  const clear = [...new Set(worse.flatMap(({ ids }) => ids))]
  if (inOrder && clear.length === 0 && candidates.every((id) => rateOf(now([id])) <= 0.5)) {
    return undefined
  }

  const isTentative = clear.length === 0
  const recurs = (id: string): boolean => now([id]).bad >= 2 && before([id]).bad === 0
  const gain = (id: string): number => rateOf(now([id])) - rateOf(before([id]))
  const ranked = (isTentative ? candidates.filter(recurs) : clear).toSorted(
    (a, b) => gain(b) - gain(a),
  )
  const [best] = ranked
  if (!best) return undefined
  const cases = ranked.filter((id) => gain(id) >= 0.7 * gain(best)).slice(0, MAX_CASES)

  // The tries that picked these cases would overstate how often they fail.
  seen.length = 0
  const needed = (): number => MIN_SHOWN * (rateOf(now(cases)) < 1 ? 3 : 1)
  while (seen.length < MAX_TRIES && now(cases).bad < needed())
    seen.push(...(await round(cases, inOrder)))
  const [own, wide] = [before(cases), before(ranked)]
  const usual = rateOf(own) >= rateOf(wide) ? own : wide
  if (rateOf(now(cases)) <= rateOf(usual)) return undefined
  return {
    signal: { cases, symptom, method: 'repeated', inOrder, before: usual, after: now(cases) },
    isTentative,
  }
}

/** A server that an earlier case has spoilt fails alone too, though a fresh one would not. */
async function hasStayedBad(
  { good, round, methodOf }: BadEnd,
  candidates: readonly string[],
  symptom: string,
  pass: readonly CaseResult[],
): Promise<boolean> {
  const control = pass
    .slice(
      0,
      pass.findIndex(({ id }) => candidates.includes(id)),
    )
    .findLast(({ id, outcome }) => outcome === 'pass' && methodOf(id) === 'repeated')
  for (let tries = 0; control && tries < CONTROL_TRIES; tries++) {
    if (countSymptom(good, symptom, await round([control.id])).bad === 0) return false
  }
  return control !== undefined
}
