import { UsageError } from '../errors.ts'
import type { Plan } from '../run/plan.ts'
import type { RunRecord } from '../run/record.ts'
import type { PlanContext } from '../run/suite.ts'
import { connect, type Server } from '../server/connect.ts'
import { variableOf } from '../settings/setting.ts'
import type { Target } from '../settings/target.ts'
import { startEmbeddedSimulator } from './embedded-simulator.ts'

export interface ReachOptions {
  target: Target
  context: PlanContext
  /** With only the selected cases. */
  plan: Plan
  signal: AbortSignal
}

export interface ReachedServer {
  server: Server
  launch?: RunRecord['launch']
  /** Restarts a server that we launched. Absent otherwise. */
  restart?(): Promise<void>
  close(): Promise<void>
}

/** Connects to a target's server, starting it first when it is the simulator. */
export async function reachServer(options: ReachOptions): Promise<ReachedServer> {
  const { target, context, plan, signal } = options
  const { settings } = target
  if (settings.fault && !settings.simulator) {
    throw new UsageError('--fault is for the built-in simulator. Add --simulator, or drop it.')
  }
  const started = settings.simulator
    ? await startEmbeddedSimulator(context, plan.suites.values())
    : undefined
  const baseUrl = started?.baseUrl ?? settings.baseUrl
  if (!baseUrl) {
    throw new UsageError(
      `this target has no server address. Set ${variableOf('baseUrl', target.name)} or ` +
        'TOOL_EVAL_BASE_URL, or give it a baseUrl.',
    )
  }
  try {
    const needsTools = [...plan.suites.values()].some((suite) => suite.needsTools)
    const server = await connect({ settings, baseUrl, needsTools, signal })
    return {
      server,
      async close() {
        await server.connection.close()
        await started?.close()
      },
    }
  } catch (error) {
    await started?.close()
    throw error
  }
}
