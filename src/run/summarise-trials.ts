// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from './record.ts'
import type { CaseResult } from './result.ts'

export function summariseTrials(_results: readonly CaseResult[]): RunRecord['trials'] {
  return undefined
}
