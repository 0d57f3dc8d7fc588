import { allEnded } from '../../../src/all-ended.ts'
import type { SendOptions } from '../../../src/client/client.ts'
import { durationOf } from '../../../src/client/duration.ts'
import type { ChatRequest, Exchange } from '../../../src/client/types.ts'
import { InfraError } from '../../../src/errors.ts'
import { acceptanceFromCounters, acceptanceFromReplies } from '../../../src/load/acceptance.ts'
import { createMemo, perRun } from '../../../src/memoize.ts'
import type { CaseContext } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import type { Server } from '../../../src/server/connect.ts'
import { type Counters, countedBetween, readMetrics } from '../../../src/server/metrics.ts'
import { isServingOthers } from '../../../src/speed/interference.ts'
import { pastFigure, type SpeedSample } from '../../../src/speed/judge-speed.ts'
import { sum } from '../../../src/stats/summary.ts'
import { ASK, user } from './questions.ts'

// Speeds come from when a reply ends, less what a reply of one token takes. Gateways and some
// parsers hold a stream's output back, and then the times of its events say nothing.

/** How fast the server is with nothing else to do. */
export interface IdleSpeed {
  /** What a short prompt and one token take. */
  latencyMs: number
  msPerToken: number
  alone: SpeedSample[]
  /** The length of a reply that is timed with care. */
  carefulTokens: number
}

export const SAMPLE_TOKENS = 32
/** A shorter sample is at the mercy of this machine's scheduler. */
const CAREFUL_MS = 250
/** Beyond these, most of the time is our own and the network's. */
const FASTEST = { msPerToken: 0.5, promptTokensPerMs: 500, prefillMs: 15 }

/** So it is when this process was busy for more than this share of the time. */
const MOST_OWN_SHARE = 0.6

export const samplesToTake = ({ baseline }: CaseContext, inGate: number): number =>
  baseline.recording ? 5 : inGate

export function counting(from = 1): ChatRequest {
  return { messages: [user(ASK.count(from, from + 899))], thinking: 'off' }
}

interface Writing {
  tokens: number
  latencyMs: number
  options?: SendOptions
}

/** Sends the requests at once, and gives the tokens a second of them all. */
export async function timeWriting(
  context: CaseContext,
  requests: readonly ChatRequest[],
  { tokens, latencyMs, options }: Writing,
): Promise<{ sample?: SpeedSample; exchanges: Exchange[] }> {
  const sent = { requests: [] as SentRequest[], latencyMs }
  const onRequest = (request: SentRequest): void => void sent.requests.push(request)
  const sending = requests.map((request) =>
    sendForTime(context, request, tokens, { ...options, onRequest }),
  )
  const exchanges = await allEnded(sending)
  const ms = durationOf(...exchanges) - latencyMs
  const written = sum(exchanges.map(({ reply }) => (reply.usage.completionTokens ?? 1) - 1))
  const isWhole = written >= (requests.length * tokens) / 2
  const sample = { value: (1000 * written) / Math.max(ms, 0.01), ms, sent }
  return { sample: isWhole ? sample : undefined, exchanges }
}

/** The reply is cut on purpose and not read, so it goes past the case's own log. */
export function sendForTime(
  { server, signal }: CaseContext,
  request: ChatRequest,
  maxTokens: number,
  options?: SendOptions,
): Promise<Exchange> {
  const extraBody = server.engine.takesIgnoreEos ? { ignore_eos: true } : undefined
  const send = (): Promise<Exchange> =>
    server.client.send(
      { ...request, maxTokens, extraBody: { ...request.extraBody, ...extraBody } },
      { cache: 'shared', burst: true, allowLoops: true, signal, ...options },
    )
  // One dropped request spoils a sample, which the others make up for.
  return send().catch((error: unknown) => {
    if (error instanceof InfraError && error.code !== 'timeout') return send()
    throw error
  })
}

export async function timeLatency(
  context: CaseContext,
  request: ChatRequest,
  { tries = 5, options }: { tries?: number; options?: SendOptions } = {},
): Promise<number> {
  const times: number[] = []
  while (times.length < tries)
    times.push(durationOf(await sendForTime(context, request, 1, options)))
  return Math.min(...times)
}

export async function repeat<T>(times: number, take: () => Promise<T | undefined>): Promise<T[]> {
  const taken: (T | undefined)[] = []
  while (taken.length < times) taken.push(await take())
  return taken.filter((each) => each !== undefined)
}

const paces = perRun((_: Server) => createMemo<IdleSpeed | string>())

/** `undefined` when speed cannot be judged. The case then says why. */
export async function paceOf(context: CaseContext): Promise<IdleSpeed | undefined> {
  const pace = (await isServingOthers(context))
    ? 'the server is serving others'
    : await paces(context.server)('', () => measurePace(context))
  if (typeof pace !== 'string') return pace
  context.uncovered(`speed, which was not judged: ${pace}`)
  return undefined
}

async function measurePace(context: CaseContext): Promise<IdleSpeed | string> {
  const latencyMs = await timeLatency(context, counting())
  const take = (times: number, tokens: number): Promise<SpeedSample[]> =>
    repeat(
      times,
      async () => (await timeWriting(context, [counting()], { tokens, latencyMs })).sample,
    )
  const own = performance.eventLoopUtilization()
  const first = await take(3, SAMPLE_TOKENS)
  const isOurTime = performance.eventLoopUtilization(own).utilization > MOST_OWN_SHARE
  if (first.length === 0) return 'the model stops too soon, or the server counts no tokens'
  const msPerToken = 1000 / Math.max(...first.map(({ value }) => value))
  // Going by the baseline, so that both sides time the same text.
  const usual = pastFigure(context, { kind: 'decode', depth: 0, width: 1 })?.value
  // A server that could be timed before has not become too fast because of one lucky sample.
  const slowest = 1000 / Math.min(...first.map(({ value }) => value))
  if (isOurTime || (usual ? slowest : msPerToken) < FASTEST.msPerToken) {
    return 'the server is so fast that we would time ourselves'
  }
  const isBrief = SAMPLE_TOKENS * (usual ? 1000 / usual : msPerToken) < CAREFUL_MS
  const carefulTokens = isBrief ? 4 * SAMPLE_TOKENS : SAMPLE_TOKENS
  const alone = context.baseline.recording ? await take(5, carefulTokens) : first
  return { latencyMs, msPerToken, carefulTokens, alone }
}

/** The time until the first token, less a short prompt's. */
export function prefillMsOf(exchange: Exchange, { latencyMs, msPerToken }: IdleSpeed): number {
  const { startedAt, endedAt, outputAt } = exchange.timing
  const writingMs = ((exchange.reply.usage.completionTokens ?? 1) - 1) * msPerToken
  const firstAt = outputAt[0] ?? endedAt
  const isHeldBack = endedAt - firstAt < writingMs / 2
  return (isHeldBack ? endedAt - writingMs : firstAt) - startedAt - latencyMs
}

export function timePrefill(
  exchange: Exchange,
  tokens: number,
  pace: IdleSpeed,
): SpeedSample | undefined {
  return prefillSample(tokens, prefillMsOf(exchange, pace))
}

export function prefillSample(tokens: number, ms: number): SpeedSample | undefined {
  const isTooFast = ms < FASTEST.prefillMs || tokens / ms > FASTEST.promptTokensPerMs
  return isTooFast || tokens <= 0 ? undefined : { value: (1000 * tokens) / ms, ms }
}

export async function readCounters({ server, signal }: CaseContext): Promise<Counters | undefined> {
  return (await readMetrics(server, signal))?.counters
}

/** Adds the share of drafted tokens that were accepted meanwhile, where the server drafts and tells. */
export async function withAcceptance<T extends { exchanges: readonly Exchange[] }>(
  context: CaseContext,
  send: () => Promise<T>,
): Promise<T & { acceptance?: number }> {
  const before = await readCounters(context)
  const sent = await send()
  const own = acceptanceFromReplies(sent.exchanges.map(({ reply }) => reply))
  const after = own || !before ? undefined : await readCounters(context)
  const counted = before && after && countedBetween(before, after)
  const acceptance = own ?? (counted && acceptanceFromCounters(counted))
  // SGLang counts only its steps. Whatever a step yields beyond one token was a draft.
  const byLength = acceptance?.length ? Math.max(0, 1 - 1 / acceptance.length) : undefined
  return { ...sent, acceptance: acceptance?.rate ?? byLength }
}
