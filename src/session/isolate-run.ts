import { isUsageError } from '../errors.ts'
import type { Equipment } from '../isolate/real-laboratory.ts'
import type { Run } from '../run/open-run.ts'
import { planCases } from '../run/plan.ts'
import type { Suite } from '../run/suite.ts'
import { freshProcessFor } from './fresh-process.ts'
import type { ReachOptions } from './reach-server.ts'

type Planned = Pick<ReachOptions, 'context' | 'plan'>

interface IsolateRunOptions {
  run: Run
  planned: Planned
  /** Restarts a server that we launched. Absent otherwise. */
  restart?(): Promise<void>
}

/** Called once after a target's last case, while its server is still up. */
export async function isolateAfterRun({ run, planned, restart }: IsolateRunOptions): Promise<void> {
  if (!run.settings.repeatAndIsolate) return
  if (run.server.facts.url === '') {
    const message = 'this run read saved results, so there is no server to isolate a failure on.'
    run.journal({ type: 'warning', message })
    return
  }
  const { isolateFailures } = await import('../isolate/isolate-failures.ts')
  const runInFreshProcess = freshProcessFor(run.target, run.server)
  await isolateFailures({
    run,
    restart,
    planCase: plannerFor(planned),
    runInFreshProcess,
    isKnown: run.isKnownFailure,
  })
}

export function plannerFor({ context, plan }: Planned): Equipment['planCase'] {
  return async (id, level) => {
    const pressure = { contextPressure: level ?? undefined, contextPressureSweep: undefined }
    const settings = { ...context.settings, ...pressure, cases: [id], update: false }
    try {
      const suiteOf = async (name: string) => plan.suites.get(name) as Suite
      return (await planCases({ ...context, settings }, suiteOf)).cases[0]
    } catch (error) {
      // The suite has levels of its own, and not this one.
      if (isUsageError(error)) return undefined
      throw error
    }
  }
}
