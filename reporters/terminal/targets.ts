// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from '../../src/run/record.ts'
import type { TerminalOptions } from './style.ts'

/** The closing table of a run of several targets. */
export function renderTargets(
  _records: readonly RunRecord[],
  _options?: TerminalOptions,
): string | undefined {
  return undefined
}
