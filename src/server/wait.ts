import { setTimeout as sleep } from 'node:timers/promises'
import { type Connection, type ConnectionOptions, createConnection } from '../client/connection.ts'
import { explainNetworkError } from '../client/network-errors.ts'
import { readBody } from '../client/read-body.ts'
import { InfraError } from '../errors.ts'
import { textAt } from '../json.ts'
import { formatDuration } from '../text/format.ts'

export interface WaitOptions {
  server: ConnectionOptions
  seconds: number
  signal: AbortSignal
  /** Called once, if the server is not ready at the first look. */
  onWaiting?(): void
}

const MIN_PAUSE_MS = 25
const MAX_PAUSE_MS = 1000
/** vLLM binds its port long before it serves, so a look can go unanswered. */
const LOOK_MS = 5000

/** Waits until a server has loaded its model. Whatever else is wrong with it is left for `connect`. */
export async function waitForServer(options: WaitOptions): Promise<void> {
  const { seconds, signal, onWaiting } = options
  const connection = createConnection(options.server)
  const startedAt = performance.now()
  const left = (): number => startedAt + seconds * 1000 - performance.now()
  try {
    for (let looks = 0; ; looks++) {
      const limit = AbortSignal.timeout(Math.ceil(Math.max(1000, Math.min(LOOK_MS, left()))))
      const obstacle = await findObstacle(connection, AbortSignal.any([signal, limit]))
      signal.throwIfAborted()
      if (!obstacle) return
      if (left() <= 0) {
        throw new InfraError(
          'unreachable',
          `${connection.url} was not ready after ${formatDuration(seconds * 1000)} (${obstacle}). If it is still loading, raise --wait.`,
        )
      }
      if (looks === 0) onWaiting?.()
      // A pause of a hundredth of the time so far keeps a measured load time within 1%.
      const pause = Math.min(MAX_PAUSE_MS, (performance.now() - startedAt) / 100, left())
      await sleep(Math.max(MIN_PAUSE_MS, pause), undefined, { signal }).catch(() => {})
    }
  } finally {
    await connection.close()
  }
}

async function findObstacle(
  connection: Connection,
  signal: AbortSignal,
): Promise<string | undefined> {
  const statusOf = async (url: URL): Promise<number> => {
    const { statusCode, body } = await connection.send(url, { signal })
    await readBody(body)
    return statusCode
  }
  try {
    const status = await statusOf(connection.api('/models'))
    if ([502, 503, 504].includes(status)) return `HTTP ${status}`
  } catch (error) {
    const code = textAt(error, 'code') ?? textAt(error, 'cause', 'code') ?? 'no answer'
    // No wait mends a certificate or the wrong scheme.
    if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY|^ERR_SSL|^EPROTO$/.test(code)) {
      throw explainNetworkError(error, connection.url)
    }
    return code
  }
  // SGLang lists its model while it is still starting. A gateway's own check may be slow or absent.
  const health = await statusOf(connection.root('/health')).catch(() => undefined)
  return health === 503 ? 'HTTP 503 from /health' : undefined
}
