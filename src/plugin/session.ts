import { messageOf, PlainError } from '../errors.ts'
import { openRun, type Run } from '../run/open-run.ts'
import { createRedactor } from '../settings/secrets.ts'
import { printable } from '../text/printable.ts'
import { isolateAfterRun } from './isolate-run.ts'
import { type ReachedServer, type ReachOptions, reachServer } from './reach-server.ts'

export interface SessionOptions extends ReachOptions {
  folder: string
}

/** A run together with whatever was started for it. */
export interface Session {
  run: Run
  /** The work that follows the last case. */
  finish(): Promise<void>
  close(): Promise<void>
}

export async function startSession(options: SessionOptions): Promise<Session> {
  const { target, context, plan, folder, signal } = options
  let reached: ReachedServer | undefined
  try {
    const run = await openRun({
      ...{ target, folder, signal },
      cases: plan.cases,
      datasets: plan.datasets,
      async connect() {
        reached = await reachServer(options)
        return reached.server
      },
    })
    if (reached?.launch) run.journal({ type: 'launch', launch: reached.launch })
    return {
      run,
      finish: () => isolateAfterRun({ run, context, restart: reached?.restart }),
      async close() {
        await reached?.close()
        run.close()
      },
    }
  } catch (error) {
    await reached?.close()
    const message = printable(createRedactor(target.settings)(messageOf(error)))
    throw new PlainError(error instanceof Error ? error.name : 'Error', message)
  }
}
