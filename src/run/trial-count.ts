import type { Settings } from '../settings/schema.ts'
import type { CaseSpec } from './case.ts'

/** The fewest that keep the gate's error rates within the figures in docs/measurements.md. */
export const BASELINE_TRIALS = 7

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

/** How often to run a case. A baseline must know its noise, unless only the suite's mean counts. */
export function trialCount(
  spec: CaseSpec & { suite: string },
  { trials, update }: Settings,
  datasets: Record<string, unknown>,
): number {
  if (spec.singleTrial) return 1
  if (!update || trials > 1) return trials
  return spec.baselineTrials ?? (isSampled(spec, datasets) ? trials : BASELINE_TRIALS)
}
