import { UsageError } from '../errors.ts'
import { restartByCommand } from '../isolate/restart-command.ts'
import type { Plan } from '../run/plan.ts'
import type { RunRecord } from '../run/record.ts'
import { connect, type Server } from '../server/connect.ts'
import { variableOf } from '../settings/setting.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import type { Target } from '../settings/target.ts'
import { startEmbeddedSimulator } from './embedded-simulator.ts'
import type { ReadyServer } from './launch-target.ts'
import { readyServer } from './launch-target.ts'

const RESTART_SECONDS = 30 * 60

export interface PlannedTarget {
  target: Target
  /** With only the selected cases. */
  plan: Plan
}

export interface ReachOptions extends PlannedTarget {
  /** The run's folder, for notes on progress and the log of a server that we launch. */
  folder?: string
  /** By default what the suites' traits say. */
  needsTools?: boolean
  signal: AbortSignal
}

export interface ReachedServer {
  server: Server
  launch?: RunRecord['launch']
  /** Restarts the server, when we launched it or the user gave a command for that. */
  restart?(): Promise<void>
  close(): Promise<void>
}

/** Connects to a target's server, starting it first when it is the simulator or ours to launch. */
export async function reachServer(options: ReachOptions): Promise<ReachedServer> {
  const { target, plan, signal } = options
  const { settings } = target
  if (settings.fault && !settings.simulator) {
    throw new UsageError('--fault is for the built-in simulator. Add --simulator, or drop it.')
  }
  const started = settings.simulator
    ? await startEmbeddedSimulator(plan.context, plan.suites)
    : undefined
  const baseUrl = started?.baseUrl ?? settings.baseUrl
  if (!baseUrl) {
    throw new UsageError(
      `this target has no server address. Set ${variableOf('baseUrl', target.name)} or ` +
        'TOOL_EVAL_BASE_URL, or give it a baseUrl.',
    )
  }
  let ready: ReadyServer | undefined
  const stop = async (): Promise<void> => {
    await ready?.stop()
    await started?.close()
  }
  const explainError = async (error: unknown): Promise<never> => {
    throw (await ready?.launched?.explain(error)) ?? error
  }
  try {
    if (settings.launch || settings.recipe || settings.wait) {
      ready = await readyServer(options, baseUrl)
    }
    const needsTools =
      options.needsTools ?? [...plan.suites.keys()].some((name) => traitsOf(name).needsTools)
    const server = await connect({
      settings,
      baseUrl: ready?.launched?.baseUrl ?? baseUrl,
      needsTools,
      signal,
      explainError,
    }).catch(explainError)
    const { restartCommand: command, wait: seconds = RESTART_SECONDS } = settings
    const byCommand = (): Promise<void> => restartByCommand(target, seconds, signal)
    return {
      server,
      launch: ready?.launch,
      restart: command && settings.baseUrl ? byCommand : ready?.launched?.restart,
      async close() {
        await server.connection.close()
        await stop()
      },
    }
  } catch (error) {
    await stop()
    throw error
  }
}
