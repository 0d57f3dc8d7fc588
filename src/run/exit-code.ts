import { isUsageError } from '../errors.ts'
import type { RunRecord } from './record.ts'
import { decideVerdict } from './verdict.ts'

export const EXIT = { ok: 0, failed: 1, usage: 2, unmeasured: 3, interrupted: 130 } as const
export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

const GATE_CODES = { pass: EXIT.ok, regressed: EXIT.failed, inconclusive: EXIT.unmeasured }

export function exitCodeOf(record: RunRecord): ExitCode {
  if (record.status === 'interrupted') return EXIT.interrupted
  if (record.setupFailure?.cause === 'usage') return EXIT.usage
  if (record.update?.refusal === null) return EXIT.ok
  if (record.update) return record.update.worse ? EXIT.failed : EXIT.unmeasured
  return GATE_CODES[(record.gate ?? decideVerdict(record)).verdict]
}

/** For an error that no record holds. */
export function exitCodeOfError(error: unknown): ExitCode {
  return isUsageError(error) ? EXIT.usage : EXIT.unmeasured
}

const GRAVITY: ExitCode[] = [EXIT.interrupted, EXIT.failed, EXIT.usage, EXIT.unmeasured]

/** The code for several targets together. */
export function gravestExitCode(codes: readonly ExitCode[]): ExitCode {
  return GRAVITY.find((code) => codes.includes(code)) ?? EXIT.ok
}
