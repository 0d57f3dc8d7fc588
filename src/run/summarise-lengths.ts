// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from './record.ts'
import type { CaseResult } from './result.ts'

export function summariseLengths(_results: readonly CaseResult[]): RunRecord['lengths'] {
  return undefined
}
