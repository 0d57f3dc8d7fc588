import type { Settings } from '../settings/schema.ts'
import type { CaseSpec } from './case.ts'

/** With this many, a gate can guard a case that missed once. More would teach it little. */
export const MAX_BASELINE_TRIALS = 7

/**
 * Whether a case is one of many drawn from a dataset or generated at a length. Any change of
 * kernels flips a few of those both ways, so only their mean says anything about a server.
 */
export function isSampled(
  { suite, length, watch }: Pick<CaseSpec, 'length' | 'watch'> & { suite: string },
  datasets: Record<string, unknown>,
): boolean {
  return !watch && (length !== undefined || Object.hasOwn(datasets, suite))
}

type SuiteSpec = CaseSpec & { suite: string }

/** Whether a case is judged by how often it passes, and so by repeats. */
export function isRepeatable(spec: SuiteSpec, datasets: Record<string, unknown>): boolean {
  const { singleTrial, selfChecked, baselineTrials } = spec
  return !singleTrial && !selfChecked && baselineTrials !== 1 && !isSampled(spec, datasets)
}

/** How often a plan runs a case. A recording adds trials afterwards, where they teach something. */
export function trialCount(spec: CaseSpec, { trials, update }: Settings): number {
  if (spec.singleTrial) return 1
  if (trials !== undefined || !update) return trials ?? 1
  // A figure's noise shows in no score, so it takes all the trials.
  return spec.baselineTrials ?? (spec.watch ? MAX_BASELINE_TRIALS : 1)
}
