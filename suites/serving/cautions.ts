import type { Exchange } from '../../src/client/types.ts'
import type { ClientStrain } from '../../src/load/watch-client.ts'
import type { Counters } from '../../src/server/metrics.ts'
import { sum } from '../../src/stats/summary.ts'

export interface Circumstances extends ClientStrain {
  successes: readonly Exchange[]
  /** For each request, what it waited for the client. Slots free in bursts, which a mean lag hides. */
  ownWaits: readonly number[]
  failed: number
  cacheAllowed: boolean
  /** What the whole server counted meanwhile. */
  counted?: Counters
}

/** As in any queue, events wait longer and longer for a thread that is this busy. */
const BUSY = 0.7
/** A first token waits for the client about five times, so this share of lag is an error of 5%. */
const LAG_SHARE = 0.01
/** The wait for the client may be this share of TTFT, or this long in a run of few requests. */
const [WAIT_SHARE, USUAL_WAIT_MS] = [0.03, 5]
/** Timers are this late on an idle machine. */
const USUAL_LAG_MS = 1

/** Reasons not to take a load's figures at face value. */
export function cautionsFor(circumstances: Circumstances): string[] {
  const { successes, failed, clientUtilization, clientLagMs, cacheAllowed, counted } = circumstances
  const total = (count: (exchange: Exchange) => number | null): number =>
    sum(successes.map((exchange) => count(exchange) ?? 0))
  const output = total(({ reply }) => reply.usage.completionTokens)
  const prompt = total(({ reply }) => reply.usage.promptTokens)
  const uncounted = successes.some(({ reply }) => reply.usage.completionTokens === null)
  const cutShort = successes.some(
    ({ request, reply }) =>
      request.extraBody?.ignore_eos &&
      (reply.usage.completionTokens ?? request.maxTokens) < request.maxTokens / 2,
  )
  const ttft = total(({ timing }) => (timing.outputAt[0] ?? 0) - timing.startedAt)
  const lagged = clientLagMs > Math.max(USUAL_LAG_MS, (LAG_SHARE * ttft) / (successes.length || 1))
  const { ownWaits } = circumstances
  const waited = sum(ownWaits) > Math.max(USUAL_WAIT_MS * ownWaits.length, WAIT_SHARE * ttft)
  return [
    (clientUtilization > BUSY || lagged || waited) &&
      'the client was the limit: it could not keep up, so the server may be faster than shown. Lower the load, or run tool-eval on an idle machine',
    uncounted && 'the server reported no usage, so speeds in tokens are unknown',
    cutShort && 'the server ignored ignore_eos, so replies were shorter than --tg',
    !cacheAllowed &&
      total(({ reply }) => reply.usage.cachedTokens) > prompt / 4 &&
      'the server answered from its prefix cache although told not to, so TTFT is too low',
    !uncounted &&
      failed === 0 &&
      (counted?.outputTokens ?? 0) > output * 1.1 + 16 &&
      'the server generated more tokens than were asked of it, so another client shared it while it was timed',
  ].filter((caution) => caution !== false)
}
