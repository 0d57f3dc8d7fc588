import type { Settings } from './schema.ts'

export const SERVING_SUITE = 'serving'

/** The suites that the settings select, with `perf` and `perfOnly` taken into account. */
export function selectedSuites({ suites, perf, perfOnly }: Settings): string[] {
  if (perfOnly) return [SERVING_SUITE]
  // It comes last, since a run's score is that of its first suite.
  return perf ? [...new Set([...suites, SERVING_SUITE])] : suites
}
