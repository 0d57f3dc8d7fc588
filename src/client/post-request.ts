import { setTimeout as sleep } from 'node:timers/promises'
import type { InfraError } from '../errors.ts'
import { createBackoff, isBusy } from './backoff.ts'
import type { Connection } from './connection.ts'
import { type SilenceLimits, startDeadline } from './deadline.ts'
import { lendBody } from './lend-body.ts'
import { explainNetworkError, wasRefused } from './network-errors.ts'
import { decodeBody, readBody } from './read-body.ts'
import { failedReply, readReply } from './read-reply.ts'
import type { Bytes } from './serialize.ts'
import { describeBody } from './server-errors.ts'
import type { Reply, Timing } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export interface PostOptions {
  format: WireFormat
  body: Bytes
  headers?: Record<string, string>
  limits: SilenceLimits
  signal?: AbortSignal
  allowLoops?: boolean
  maxTokens?: number
  onRetry?(reason: string): void
  onOutput?(): void
  /** Sees the response's text as it arrives, for a caller that keeps the raw exchange. */
  onRaw?(text: string, status: number): void
}

/** The server provably produced no answer, so asking again hides nothing. */
interface NoAnswer {
  error: InfraError
  reason: string
  retryAfter?: unknown
}

/** Sends one request and reads its reply. Whatever leaves nothing to grade is an `InfraError`. */
export async function postRequest(
  connection: Connection,
  options: PostOptions,
): Promise<{ reply: Reply; timing: Timing }> {
  const nextWait = createBackoff()
  for (;;) {
    const result = await attempt(connection, options)
    if ('reply' in result) return result
    const wait = nextWait(result.error.status, result.retryAfter)
    if (wait === undefined) throw result.error
    options.onRetry?.(result.reason)
    await sleep(wait, undefined, { signal: options.signal })
  }
}

async function attempt(
  connection: Connection,
  options: PostOptions,
): Promise<{ reply: Reply; timing: Timing } | NoAnswer> {
  const { format, headers, allowLoops, maxTokens } = options
  const { bytes: body, giveBack } = lendBody(options.body)
  const deadline = startDeadline(options.limits)
  const signal = AbortSignal.any([deadline.signal, ...(options.signal ? [options.signal] : [])])
  const outputAt: number[] = []
  const startedAt = performance.now()
  const timed = (reply: Reply): { reply: Reply; timing: Timing } => ({
    reply,
    timing: { startedAt, outputAt, endedAt: performance.now() },
  })
  let status: number | undefined
  let retryAfter: unknown

  try {
    const response = await connection.send(connection.api(format.path), { body, headers, signal })
    status = response.statusCode
    if (status !== 200) {
      retryAfter = response.headers['retry-after']
      const text = await readBody(response.body)
      options.onRaw?.(text, status)
      const message = describeBody(text, response.headers.location)
      return timed(failedReply(format.createAssembler().reply(), message, { status }))
    }
    const pieces = tap(decodeBody(response.body), (text) => options.onRaw?.(text, 200))
    const onOutput = (): void => {
      outputAt.push(performance.now())
      deadline.heardOutput()
      options.onOutput?.()
    }
    return timed(await readReply(pieces, format, { onOutput, allowLoops, maxTokens }))
  } catch (thrown) {
    signal.throwIfAborted()
    const error = explainNetworkError(thrown, connection.url)
    if (wasRefused(thrown)) return { error, reason: 'a refused connection' }
    if (isBusy(error)) return { error, reason: `HTTP ${status}`, retryAfter }
    throw error
  } finally {
    deadline.stop()
    giveBack()
  }
}

async function* tap(
  pieces: AsyncIterable<string>,
  see: (piece: string) => void,
): AsyncGenerator<string> {
  for await (const piece of pieces) {
    see(piece)
    yield piece
  }
}
