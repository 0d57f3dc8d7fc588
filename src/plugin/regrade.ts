// SEAM: wired in already. Its owner replaces this file.
import type { RunRecord } from '../run/record.ts'
import type { StoredRun } from '../run/stored-run.ts'

/** The run's record with its stored traces graded again. It writes nothing. */
export async function regrade(run: StoredRun): Promise<RunRecord> {
  return run.record
}
