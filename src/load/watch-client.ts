import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setImmediate as nextTurn } from 'node:timers/promises'

/** How hard the measuring thread itself was pressed. */
export interface ClientStrain {
  /** The share of the time in which it was busy, from 0 to 1. */
  clientUtilization: number
  /** How late it woke on average. This also shows a thread that waits for a core. */
  clientLagMs: number
}

const TICK_MS = 10

/** Watches this thread until the function that it returns is called. */
export function watchClient(): () => ClientStrain {
  const idle = performance.eventLoopUtilization()
  const ticks = monitorEventLoopDelay({ resolution: TICK_MS })
  ticks.enable()
  return () => {
    ticks.disable()
    // On a system with a coarse clock, even the shortest tick is longer than asked.
    const usual = Math.max(TICK_MS, ticks.min / 1e6)
    return {
      clientUtilization: performance.eventLoopUtilization(idle).utilization,
      clientLagMs: ticks.count > 0 ? Math.max(0, ticks.mean / 1e6 - usual) : 0,
    }
  }
}

/** How long this thread takes for its next turns, in milliseconds. A socket's events wait as long. */
export async function timeTurns(count: number): Promise<number> {
  const startedAt = performance.now()
  for (let turn = 0; turn < count; turn++) await nextTurn()
  return performance.now() - startedAt
}
