import type { RunRecord } from '../run/record.ts'
import { type Pair, pairedDifference } from '../stats/paired.ts'
import { type CaseTrials, findMismatch, type Mismatch, questionsOf } from './questions.ts'

interface QuestionPair extends Pair {
  before: CaseTrials
  after: CaseTrials
}

export interface Pairing {
  /** By question id. */
  pairs: Map<string, QuestionPair>
  /** The questions that both runs scored under one id, but that were not the same question. */
  refused: { question: CaseTrials; mismatch: Mismatch }[]
}

/** Pairs the questions that both runs were asked and that both scored. */
export function pairRuns(reference: RunRecord, run: RunRecord): Pairing {
  const earlier = questionsOf(reference.cases)
  const pairing: Pairing = { pairs: new Map(), refused: [] }
  for (const after of questionsOf(run.cases).values()) {
    const before = earlier.get(after.id)
    if (!before || before.score === null || after.score === null) continue
    const mismatch = findMismatch([reference, before.first], [run, after.first])
    if (mismatch) {
      pairing.refused.push({ question: after, mismatch })
      continue
    }
    const cluster = after.first.cluster ?? after.first.scenario
    const scores = { baseline: before.score, candidate: after.score }
    pairing.pairs.set(after.id, { before, after, cluster, ...scores })
  }
  return pairing
}

/** All figures are in points out of 100. */
export interface Difference {
  points: number
  /** Half of the 95% interval. `null` when the pairs are too few or too alike to give one. */
  margin: number | null
  /** The smallest true difference that would usually show. */
  detectable: number | null
  pairs: number
  verdict: 'worse' | 'better' | 'unclear' | 'same'
}

/** The fewest changes in one direction that a two-sided sign test accepts at 5%. */
const UNANIMOUS = 6
const TINY = 1e-9

export function differenceOf(pairs: readonly Pair[]): Difference | undefined {
  const result = pairedDifference(pairs)
  if (!result) return undefined
  const { difference, interval, detectable, clusters } = result
  const spread = interval ? interval[1] - difference : 0
  const margin = spread > TINY ? spread : null
  const clear = margin === null ? clusters >= UNANIMOUS : Math.abs(difference) > margin
  const moved = pairs.some(({ baseline, candidate }) => Math.abs(candidate - baseline) > TINY)
  const direction = difference < 0 ? 'worse' : 'better'
  return {
    points: difference * 100,
    // An interval wider than the scale says no more than none does.
    margin: margin === null || margin >= 1 ? null : margin * 100,
    detectable: detectable === null ? null : Math.min(100, detectable * 100),
    pairs: pairs.length,
    verdict: !moved ? 'same' : clear && Math.abs(difference) > TINY ? direction : 'unclear',
  }
}

/** Pairs whose score moved by half or more, the largest loss first. */
export function flipsOf({ pairs }: Pairing): QuestionPair[] {
  const change = ({ baseline, candidate }: Pair): number => candidate - baseline
  return [...pairs.values()]
    .filter((pair) => Math.abs(change(pair)) >= 0.5 - TINY)
    .sort((a, b) => change(a) - change(b))
}
