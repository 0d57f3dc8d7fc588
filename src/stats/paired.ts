import { groupBy } from '../group-by.ts'
import { studentQuantile } from './student-t.ts'
import { mean, sum } from './summary.ts'

/** One question's score from 0 to 1 on both sides, with its repeats already averaged. */
export interface Pair {
  baseline: number
  candidate: number
  /** Pairs that succeed or fail together, such as one scenario at several levels, share this. */
  cluster: string
}

interface PairedDifference {
  clusters: number
  /** The mean of candidate − baseline: negative is worse. */
  difference: number
  /** Two-sided, at `confidence`. `null` with one cluster, which says nothing about noise. */
  interval: [number, number] | null
  /** The smallest true difference that would put zero outside the interval, four times in five. */
  detectable: number | null
}

const POWER = 0.8

/**
 * The paired difference with a clustered standard error (Miller 2024, arXiv 2411.00640). We depart
 * by a C/(C−1) correction and Student's t on C−1 degrees of freedom, since clusters are often few.
 * `null` when there are no pairs.
 */
export function pairedDifference(
  pairs: readonly Pair[],
  { confidence = 0.95 } = {},
): PairedDifference | null {
  if (pairs.length === 0) return null
  const changes = pairs.map(changeOf)
  const difference = sum(changes) / pairs.length
  const groups = [...groupBy(pairs, (pair) => pair.cluster).values()]
  const counts = { clusters: groups.length, difference }
  const degrees = groups.length - 1
  if (degrees === 0) return { ...counts, interval: null, detectable: null }

  const squares = groups.map((group) => sum(group.map((pair) => changeOf(pair) - difference)) ** 2)
  const standardError = Math.sqrt((sum(squares) * groups.length) / degrees) / pairs.length
  const critical = studentQuantile((1 + confidence) / 2, degrees)
  return {
    ...counts,
    interval: [difference - critical * standardError, difference + critical * standardError],
    detectable: Math.max(
      (critical + studentQuantile(POWER, degrees)) * standardError,
      resolution(changes, groups.length, critical),
    ),
  }
}

function changeOf(pair: Pair): number {
  return pair.candidate - pair.baseline
}

/**
 * When few scores moved, the standard error is near zero and would promise that any drop shows.
 * But k equal drops among C clusters give t² = k(C−1)/(C−k) whatever their size, so it takes
 * several: each as large as the changes that were seen, or a whole flip when none was.
 */
function resolution(changes: readonly number[], clusters: number, critical: number): number {
  const moved = changes.filter((change) => change !== 0).map(Math.abs)
  const step = mean(moved) ?? 1
  const drops = Math.ceil((critical ** 2 * clusters) / (clusters - 1 + critical ** 2))
  return (drops * step) / clusters
}
