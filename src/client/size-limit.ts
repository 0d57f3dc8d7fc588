import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { InfraError } from '../errors.ts'
import { formatCount } from '../text/format.ts'
import type { Connection } from './connection.ts'
import { wasCutOff } from './network-errors.ts'
import { readBody } from './read-body.ts'
import { describeBody, describeRefusal, explainRefusal } from './server-errors.ts'

/** No limit is set below this, and a smaller body is written before a server can hang up. */
const SMALLEST_LIMIT = 16 * 1024
const PIECES = 64
const [PAUSE_MS, LAST_PAUSE_MS] = [10, 1000]

export function explainTooLarge(message: string, body: string): InfraError {
  const refusal = explainRefusal(message, 413)
  if (refusal.code === 'context-overflow') return refusal
  return new InfraError(
    'http-error',
    `a request of ${formatCount(Buffer.byteLength(body))} bytes is over the size limit of the server or its proxy ` +
      `${describeRefusal(message, 413)}. Raise that limit (in nginx, client_max_body_size).`,
    { status: 413 },
  )
}

/**
 * A server that answers 413 and hangs up resets the connection, and its answer is lost while we
 * still write. So the body goes again, slowly and without its last byte, which no model then sees.
 */
export async function findSizeLimit(
  connection: Connection,
  request: { url: URL; body: string; headers?: Record<string, string> },
  thrown: unknown,
): Promise<InfraError | undefined> {
  if (!wasCutOff(thrown) || request.body.length < SMALLEST_LIMIT) return undefined
  const bytes = Buffer.from(request.body)
  const stop = new AbortController()
  async function* slowly(): AsyncGenerator<Buffer> {
    const size = Math.ceil(bytes.length / PIECES)
    for (let [from, to] = [0, 1]; from < bytes.length - 1; [from, to] = [to, to + size]) {
      yield bytes.subarray(from, Math.min(to, bytes.length - 1))
      await sleep(from === 0 ? 10 * PAUSE_MS : PAUSE_MS)
    }
    await sleep(LAST_PAUSE_MS, undefined, { signal: stop.signal })
    stop.abort()
  }
  try {
    const { statusCode, body } = await connection.send(request.url, {
      body: Readable.from(slowly(), { objectMode: false, highWaterMark: 0 }),
      headers: { ...request.headers, 'content-length': String(bytes.length) },
      signal: AbortSignal.any([stop.signal, AbortSignal.timeout(30_000)]),
    })
    const said = await readBody(body).catch(() => '')
    return statusCode === 413 ? explainTooLarge(describeBody(said), request.body) : undefined
  } catch {
    return undefined
  } finally {
    stop.abort()
  }
}
