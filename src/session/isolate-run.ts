import type { Run } from '../run/open-run.ts'
import { freshProcessFor } from './fresh-process.ts'

interface IsolateRunOptions {
  run: Run
  /** Restarts a server that we launched. Absent otherwise. */
  restart?(): Promise<void>
}

/** Called once after a target's last case, while its server is still up. */
export async function isolateAfterRun({ run, restart }: IsolateRunOptions): Promise<void> {
  if (!run.settings.repeatAndIsolate) return
  if (run.server.facts.url === '') {
    const message = 'this run read saved results, so there is no server to isolate a failure on.'
    run.journal({ type: 'warning', message })
    return
  }
  const { isolateFailures } = await import('../isolate/isolate-failures.ts')
  const runInFreshProcess = freshProcessFor(run.target, run.server)
  await isolateFailures({ run, restart, runInFreshProcess, isKnown: run.isKnownFailure })
}
