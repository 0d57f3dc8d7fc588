import type { RunRecord } from './record.ts'
import { isFailure } from './result.ts'

export const EXIT = { ok: 0, failed: 1, usage: 2, unmeasured: 3, interrupted: 130 } as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

export function exitCodeOf(record: RunRecord): ExitCode {
  if (record.status === 'interrupted') return EXIT.interrupted
  if (record.setupFailure?.cause === 'usage') return EXIT.usage
  if (record.cases.some((result) => isFailure(result, record.settings.strict))) return EXIT.failed
  return record.status === 'incomplete' || record.score === null ? EXIT.unmeasured : EXIT.ok
}

const GRAVITY: ExitCode[] = [EXIT.interrupted, EXIT.failed, EXIT.usage, EXIT.unmeasured]

/** The code for several targets together. */
export function gravestExitCode(codes: readonly ExitCode[]): ExitCode {
  return GRAVITY.find((code) => codes.includes(code)) ?? EXIT.ok
}
