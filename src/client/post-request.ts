import { setTimeout as sleep } from 'node:timers/promises'
import type { InfraError } from '../errors.ts'
import { createBackoff, isBusy, isOutOfRoom } from './backoff.ts'
import type { Connection } from './connection.ts'
import { type SilenceLimits, startDeadline } from './deadline.ts'
import { explainNetworkError, wasRefused } from './network-errors.ts'
import { decodeBody, readBody } from './read-body.ts'
import { failedReply, readReply } from './read-reply.ts'
import { describeBody } from './server-errors.ts'
import { explainTooLarge, findSizeLimit } from './size-limit.ts'
import type { Traffic } from './traffic.ts'
import type { Reply, Timing } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export interface PostOptions {
  url: URL
  format: WireFormat
  body: string
  headers?: Record<string, string>
  limits: SilenceLimits
  traffic: Traffic
  /** Sends it at once, however many are in flight. For requests whose point is that they overlap. */
  burst?: boolean
  signal?: AbortSignal
  allowLoops?: boolean
  maxTokens?: number
  onRetry?(reason: string): void
  onOutput?(): void
  /** Sees the response's text as it arrives, for a caller that keeps the raw exchange. */
  onRaw?(text: string, status: number): void
}

type TimedReply = { reply: Reply; timing: Timing }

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
): Promise<TimedReply> {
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
): Promise<TimedReply | NoAnswer> {
  const { url, format, body, headers, allowLoops, maxTokens, traffic } = options
  const flight = await traffic.enter(options)
  const deadline = startDeadline(options.limits, flight)
  const signal = AbortSignal.any([deadline.signal, ...(options.signal ? [options.signal] : [])])
  const outputAt: number[] = []
  const startedAt = performance.now()
  let answered: Reply | undefined
  const timed = (reply: Reply): TimedReply => {
    answered = reply
    const { company } = flight
    return { reply, timing: { startedAt, outputAt, endedAt: performance.now(), company } }
  }
  let status: number | undefined
  let retryAfter: unknown

  try {
    const response = await connection.send(url, { body, headers, signal })
    status = response.statusCode
    if (status !== 200) {
      retryAfter = response.headers['retry-after']
      // The status stands, even if the server then hangs up.
      const text = await readBody(response.body).catch(() => '')
      signal.throwIfAborted()
      options.onRaw?.(text, status)
      const message = describeBody(text, response.headers.location)
      if (status === 413) throw explainTooLarge(message, body)
      return timed(failedReply(format.createAssembler().reply(), message, { status }))
    }
    const pieces = tap(decodeBody(response.body), (text) => options.onRaw?.(text, 200))
    const onOutput = (): void => {
      outputAt.push(performance.now())
      flight.heardOutput()
      deadline.heardOutput()
      options.onOutput?.()
    }
    return timed(await readReply(pieces, format, { onOutput, allowLoops, maxTokens }))
  } catch (thrown) {
    signal.throwIfAborted()
    const sent = { url: connection.api(format.path), body, headers }
    const tooLarge = status === undefined && (await findSizeLimit(connection, sent, thrown))
    const error = tooLarge || explainNetworkError(thrown, connection.url)
    if (wasRefused(thrown)) return { error, reason: 'a refused connection' }
    const isCrowdedOut = flight.company > 0 && (isBusy(error) || isOutOfRoom(error))
    if (isCrowdedOut && !options.burst) traffic.narrow(flight.company)
    if (isCrowdedOut && !isBusy(error)) return { error, reason: 'a full KV cache' }
    if (isBusy(error)) return { error, reason: `HTTP ${status}`, retryAfter }
    throw error
  } finally {
    deadline.stop()
    flight.end(answered)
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
