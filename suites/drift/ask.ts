import type { CacheMode } from '../../src/client/cache-mode.ts'
import type { ChatRequest, Message, Reply, TokenLogprobs } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { createMemo, perRun } from '../../src/memoize.ts'
import {
  ALTERNATIVES,
  LOWEST_LOGPROB,
  packPositions,
  realAlternatives,
} from '../../src/probabilities/positions.ts'
import type { CaseContext, Verdict } from '../../src/run/case.ts'
import type { PackedReply } from '../../src/run/sections/probabilities.ts'
import type { Server } from '../../src/server/connect.ts'
import { quote } from '../../src/text/format.ts'

/** Ends a case from wherever its verdict became plain. */
export class EarlyVerdict extends Error {
  readonly verdict: Extract<Verdict, { outcome: 'fail' | 'skipped' }>

  constructor(verdict: EarlyVerdict['verdict']) {
    super(verdict.message)
    this.verdict = verdict
  }
}

export const skip = (message: string): EarlyVerdict =>
  new EarlyVerdict({ outcome: 'skipped', message })

export interface Reading extends PackedReply {
  reply: Reply
}

export interface AskOptions {
  tokens: number
  cache: CacheMode
  extraBody?: Record<string, unknown>
}

export type Ask = (messages: Message[], options: AskOptions) => Promise<Reading>

/** What has to be sent to this server to get probabilities from it. */
interface Manner {
  alternatives: number
  extraBody: Record<string, unknown>
}

const manners = perRun((_: Server) => createMemo<Manner>())

/** Throws a skip when the server gives no probabilities, before any long prompt is paid for. */
export async function openAsk(context: CaseContext): Promise<Ask> {
  const manner = await manners(context.server)('', () => findManner(context).catch(explainError))
  return async (messages, { tokens, cache, extraBody }) => {
    const request = toRequest(messages, tokens, manner, extraBody)
    const { reply } = await context.send(request, { cache }).catch(explainError)
    const logprobs = checkSound(reply.logprobs ?? [])
    if (logprobs.length === 0) await findManner(context).catch(explainError).catch(refuseLoss)
    const positions = packPositions(logprobs)
    return { reply, positions, promptTokens: reply.usage.promptTokens }
  }
}

/** A server that gave probabilities earlier in the run has broken, and does not just lack them. */
function refuseLoss(error: unknown): never {
  if (!(error instanceof EarlyVerdict) || error.verdict.outcome !== 'skipped') throw error
  throw new InfraError('http-error', 'the server stopped giving logprobs in mid-run. See its log.')
}

function toRequest(messages: Message[], tokens: number, manner: Manner, more = {}): ChatRequest {
  // In `extraBody` these win over the target's own. Two replies must take the same path to compare.
  const greedy = { temperature: 0, max_tokens: tokens, max_completion_tokens: null }
  const extraBody = { ...manner.extraBody, ...greedy, ...more }
  const logprobs = manner.alternatives
  return { messages, api: 'chat', stream: false, maxTokens: tokens, logprobs, extraBody }
}

const PROBE: Message[] = [{ role: 'user', content: 'Write a line of a poem.' }]
const PROBE_TOKENS = 6

async function findManner({ server, signal }: CaseContext): Promise<Manner> {
  const probe = async (manner: Manner): Promise<[Manner, Reply]> => {
    const request = toRequest(PROBE, PROBE_TOKENS, manner)
    return [manner, (await server.client.send(request, { signal })).reply]
  }
  let [manner, reply] = await probe({ alternatives: ALTERNATIVES, extraBody: {} }).catch(
    (error) => {
      // Some servers allow only five.
      if (isRefusal(error)) return probe({ alternatives: 5, extraBody: {} })
      throw error
    },
  )
  // Thinking opens with much the same words whatever was asked. Not every server takes the switch.
  if (reply.reasoning || !reply.content.trim() || /^\s*[<[]think/i.test(reply.content)) {
    const unthinking = { ...manner, extraBody: server.engine.noThink.chat }
    ;[manner, reply] = await probe(unthinking).catch((error): [Manner, Reply] => {
      if (isRefusal(error)) return [manner, reply]
      throw error
    })
  }
  const logprobs = checkSound(reply.logprobs ?? [])
  if (logprobs.some((position) => realAlternatives(position).length > 0)) return manner
  if (logprobs.length > 0) {
    throw skip(
      'the logprobs were zero or had no alternatives. The server must support top_logprobs, which may mean turning speculative decoding off.',
    )
  }
  throw skip(
    reply.content.trim()
      ? 'the server gave no logprobs. It must support logprobs and top_logprobs on Chat Completions, and a proxy must pass them on.'
      : 'the server gave no logprobs while the model was thinking. Turn thinking off with --extra-body.',
  )
}

export function isRefusal(error: unknown): error is InfraError {
  if (!(error instanceof InfraError) || error.code !== 'http-error') return false
  return [400, 422, 501].includes(error.status ?? 0) || /logprob/i.test(error.message)
}

function explainError(error: unknown): never {
  // Python refuses to write NaN as JSON, so this is how vLLM shows one.
  if (error instanceof InfraError && /Out of range float values/i.test(error.message)) {
    throw unsound('are NaN or infinite, so the server could not write them as JSON')
  }
  if (isRefusal(error) && /logprob/i.test(error.message)) {
    throw skip(`no logprobs could be had: ${error.message}`)
  }
  throw error
}

/** Alternatives within this many nats of each other are equal. Two or three can be, by rounding. */
const FLAT_SPREAD = 0.001
const FLAT_COUNT = 5

function checkSound(logprobs: TokenLogprobs[]): TokenLogprobs[] {
  for (const [at, { token, logprob, top }] of logprobs.entries()) {
    const where = `at token ${at + 1} (${quote(token)})`
    const values = top.map((entry) => entry.logprob ?? Number.NaN)
    const [least, most] = [Math.min(...values), Math.max(...values)]
    // A null with no alternatives is a figure that was left out. JSON has no other way to say NaN.
    const given = logprob === null && top.length === 0 ? [] : [logprob, ...values]
    if (!given.every(Number.isFinite) || (top.length > 0 && most <= LOWEST_LOGPROB)) {
      throw unsound(`are NaN or infinite ${where}`)
    }
    if (top.length >= FLAT_COUNT && most < 0 && most - least < FLAT_SPREAD) {
      throw unsound(`are flat ${where}: the ${top.length} likeliest tokens are equally likely`)
    }
  }
  return logprobs
}

function unsound(how: string): EarlyVerdict {
  return new EarlyVerdict({
    outcome: 'fail',
    cause: 'degenerate-output',
    fault: 'degenerate-output',
    finding: 'token probabilities that are NaN, infinite or flat',
    message: `the token probabilities ${how}. Output such as "!!!!" comes next. Restart the server, and suspect an overflow in a kernel or the KV cache.`,
  })
}
