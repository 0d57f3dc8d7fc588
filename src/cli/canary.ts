import { setTimeout as sleep } from 'node:timers/promises'
import { type Canary, type CanarySend, calibrateCanary } from '../../suites/stability/canary.ts'
import { suite } from '../../suites/stability/index.ts'
import { InfraError } from '../errors.ts'
import { EXIT } from '../run/exit-code.ts'
import { importOutsideVitest } from '../session/import-outside-vitest.ts'
import { type ReachedServer, reachServer } from '../session/reach-server.ts'
import { createRedactor } from '../settings/secrets.ts'
import type { Target } from '../settings/target.ts'
import { oneLine } from '../text/printable.ts'

interface CanaryOptions {
  intervalSeconds: number
  signal: AbortSignal
  /** One call for each canary. */
  onResult(result: { healthy: boolean; message: string }): void
}

/**
 * Sends canaries until the server degenerates (1) or the signal aborts. That gives 0, or 3 when
 * the last canary got no answer. An outage does not end the watch, since a server may restart.
 */
export async function watchCanary(target: Target, options: CanaryOptions): Promise<number> {
  const { intervalSeconds, signal, onResult } = options
  const redact = createRedactor(target.settings)
  const tell = (healthy: boolean, message: string): void =>
    onResult({ healthy, message: oneLine(redact(message)) })
  let reached: ReachedServer | undefined
  let canary: Canary | undefined
  let code: number = EXIT.ok

  try {
    for (let round = 0; !signal.aborted; round++) {
      try {
        reached ??= await reach(target, signal)
        const { client } = reached.server
        const send: CanarySend = (request) => client.send(request, { signal })
        canary ??= await calibrateCanary(send, target.settings)
        const health = await canary.check(send, round)
        if (health.state === 'bad' || health.state === 'flooded') {
          tell(false, `${health.defect.cause}: ${health.defect.message}`)
          return EXIT.failed
        }
        const slip = health.state === 'slipped' ? [`one reply failed (${health.defect.cause})`] : []
        tell(true, ['healthy', ...slip, ...canary.blindSpots].join('; '))
        code = EXIT.ok
      } catch (error) {
        if (signal.aborted) break
        if (!(error instanceof InfraError)) throw error
        tell(false, `${error.code}: ${error.message}`)
        code = EXIT.unmeasured
      }
      await sleep(intervalSeconds * 1000, undefined, { signal }).catch(() => undefined)
    }
    return code
  } finally {
    await reached?.close()
  }
}

/** A server without tools still gets the text canary. */
function reach(target: Target, signal: AbortSignal): Promise<ReachedServer> {
  const { settings, root } = target
  const suites = new Map([['stability', suite]])
  const context = { settings, root, importFile: importOutsideVitest }
  const plan = { suites, context, datasets: {}, cases: [] }
  return reachServer({ target, plan, needsTools: false, signal })
}
