// SEAM: wired in already. Its owner replaces this file.
import type { Run } from '../run/open-run.ts'

export interface IsolateRunOptions {
  run: Run
  /** Restarts a server that we launched. Absent otherwise. */
  restart?(): Promise<void>
}

/** Called once after a target's last case, while its server is still up. */
export async function isolateAfterRun(_options: IsolateRunOptions): Promise<void> {}
