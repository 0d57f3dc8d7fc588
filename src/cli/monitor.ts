import { setTimeout as sleep } from 'node:timers/promises'
import type { Panel } from '../../reporters/monitor/panel.ts'
import { createConnection } from '../client/connection.ts'
import { messageOf } from '../errors.ts'
import { createActivityMeter } from '../load/activity.ts'
import { EXIT } from '../run/exit-code.ts'
import { fetchMetrics } from '../server/metrics.ts'
import { createRedactor } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import { watchCanary } from './canary.ts'
import { openScreen, type Screen } from './monitor-screen.ts'

interface MonitorOptions {
  intervalSeconds: number
  /** Readings of each server, after which it ends. */
  count?: number
  canarySeconds?: number
}

/** A target with the address to watch. */
export interface Watched {
  target: Target
  url: string
}

/** More readings than the widest chart has columns. */
const HISTORY = 100

/** Watches servers until it is told to quit or a canary finds one degenerate. Gives the exit code. */
export async function monitor(servers: Watched[], options: MonitorOptions): Promise<number> {
  const stop = new AbortController()
  const { signal } = stop
  const quit = (): void => stop.abort()
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, quit)
  const watched = servers.map((server) => ({ ...server, panel: panelOf(server) }))
  const screen = openScreen(
    watched.map(({ panel }) => panel),
    quit,
  )

  const { canarySeconds: intervalSeconds } = options
  const canaries = watched.map(async ({ target, panel }) => {
    if (!intervalSeconds) return EXIT.ok
    const onResult = ({ healthy, message }: NonNullable<Panel['canary']>): void => {
      panel.canary = createRedactor(target.settings)({ healthy, message })
      screen.showCanary(panel)
    }
    // A monitor only watches, so it starts no server and waits for none.
    const settings = { ...target.settings, launch: undefined, recipe: undefined, wait: undefined }
    return watchCanary({ ...target, settings }, { intervalSeconds, signal, onResult }).finally(quit)
  })
  // Each server has its own loop, so that one that hangs does not hold up the others.
  const polls = Promise.all(watched.map((one) => poll(one, screen, options, signal))).finally(quit)
  try {
    const [answered, ...codes] = await Promise.all([polls, ...canaries])
    const readNothing = options.count !== undefined && answered.includes(false)
    return codes.find((code) => code !== EXIT.ok) ?? (readNothing ? EXIT.unmeasured : EXIT.ok)
  } finally {
    screen.close()
  }
}

function panelOf({ target: { name, settings }, url }: Watched): Panel {
  const shown = createRedactor(settings)({ name, url: new URL(url).host })
  return { ...shown, history: [], restarts: 0 }
}

/** Tells whether the server ever gave its metrics. */
async function poll(
  { target: { settings }, url, panel }: Watched & { panel: Panel },
  screen: Screen,
  { intervalSeconds, count = Number.POSITIVE_INFINITY }: MonitorOptions,
  signal: AbortSignal,
): Promise<boolean> {
  const connection = createConnection({ ...settings, baseUrl: url })
  const redact = createRedactor(settings)
  const meter = createActivityMeter()
  let answered = false
  for (let readings = 1; !signal.aborted; readings++) {
    const startedAt = performance.now()
    try {
      const metrics = await fetchMetrics(connection, settings, signal)
      const activity = meter(metrics, performance.now())
      if (activity.restarted) panel.restarts++
      panel.history.push(activity)
      panel.problem = undefined
      answered = true
    } catch (error) {
      if (signal.aborted) break
      panel.history.push(null)
      panel.problem = redact(messageOf(error))
    }
    panel.history.splice(0, panel.history.length - HISTORY)
    screen.showReading(panel)
    if (readings >= count) break
    const pause = Math.max(0, startedAt + intervalSeconds * 1000 - performance.now())
    await sleep(pause, undefined, { signal }).catch(() => {})
  }
  await connection.close()
  return answered
}
