// SEAM: wired in already. Its owner replaces this file.
import type { Settings } from './schema.ts'

/** The suites that the settings select, with `perf` and `perfOnly` taken into account. */
export function selectedSuites(settings: Settings): string[] {
  return settings.suites
}
