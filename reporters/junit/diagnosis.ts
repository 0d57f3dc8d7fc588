// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from '../../src/run/record.ts'

/** A case's diagnosis as plain text, if it has one. */
export function diagnosisText(_record: RunRecord, _caseId: string): string | undefined {
  return undefined
}
