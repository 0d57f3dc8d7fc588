import { isLimited } from '../client/backoff.ts'
import type { Client } from '../client/client.ts'
import type { Connection } from '../client/connection.ts'
import type { ChatRequest, Exchange, Message, WireRequest } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { createMemo } from '../memoize.ts'
import { formatCount } from '../text/format.ts'
import type { Engine } from './engines.ts'
import { type CountPrompt, tokenizersFor } from './tokenizers.ts'

export interface TokenCounter {
  /** `tokenizer` counts for free. `usage` pays a prefill for each count, so keep those small. */
  method(): Promise<'tokenizer' | 'usage'>
  /** The tokens of the whole prompt, as the server's template and tokenizer make it. */
  count(request: ChatRequest): Promise<number>
}

const SAMPLE: ChatRequest = { messages: [{ role: 'user', content: 'Hello.' }] }
const MANY_TURNS = Array.from(
  { length: 9 },
  (_, at): Message => ({ role: at % 2 === 0 ? 'user' : 'assistant', content: 'Hello.' }),
)
/** More than the lengths at which tokenizers are commonly set to truncate. Each is a token. */
const MANY_WORDS = 4200
const PROBE_TRIES = 3

export interface CounterOptions {
  connection: Connection
  client: Client
  engine: Engine
  /** A request that was really served, to hold the tokenizer route against. */
  witness?: Exchange
  signal?: AbortSignal
}

export function createTokenCounter(options: CounterOptions): TokenCounter {
  const { connection, client, engine, witness, signal } = options
  const memo = createMemo<CountPrompt | undefined>()

  /** Some servers and proxies report usage only in a stream, or only outside one. */
  let stream: boolean | undefined

  async function sendForCount(request: ChatRequest): Promise<Exchange> {
    const first = await sendProbe(client, { ...request, stream }, signal)
    if (first.reply.usage.promptTokens) return first
    const other = await sendProbe(client, { ...request, stream: !first.request.stream }, signal)
    if (other.reply.usage.promptTokens) stream = other.request.stream
    return other
  }

  async function countByUsage(request: ChatRequest): Promise<number> {
    const { promptTokens } = (await sendForCount(request)).reply.usage
    if (promptTokens) return promptTokens
    throw new InfraError(
      'harness-error',
      'the server has no tokenizer route for chats and reports no usage, so prompts cannot be ' +
        'sized. Turn its usage reporting on.',
    )
  }

  /** A route that skips the tools or the template would size every prompt wrongly. */
  async function isFaithful(tokenize: CountPrompt): Promise<boolean> {
    // llama.cpp answers a body of the wrong shape with 200 and no tokens, so zero is "unsupported".
    const countOf = (request: WireRequest): Promise<number> =>
      tokenize(connection, request).catch(() => 0)
    const tokens = await countOf(witness?.request ?? client.complete(SAMPLE))
    if (tokens === 0) return false
    const content = 'because '.repeat(MANY_WORDS)
    const long = await countOf(client.complete({ messages: [{ role: 'user', content }] }))
    if (long > tokens && long < MANY_WORDS) return false
    if (!witness) return true
    if (tokens === witness.reply.usage.promptTokens) return true
    if (!agrees(tokens, witness)) return false
    // A few tokens missed once do no harm. Missed in every message, they overflow the window.
    const longer = await sendForCount({ messages: MANY_TURNS, tools: witness.request.tools })
    return agrees(await countOf(longer.request), longer)
  }

  async function findTokenizer(): Promise<CountPrompt | undefined> {
    for (const tokenize of tokenizersFor(engine, client.complete(SAMPLE).api)) {
      if (await isFaithful(tokenize)) return tokenize
    }
    return undefined
  }
  const tokenizer = (): Promise<CountPrompt | undefined> => memo('tokenizer', findTokenizer)

  /** A count that stays at its highest while prompts grow would have filler added without end. */
  let highest = { tokens: 0, characters: 0 }
  function refuseCeiling(tokens: number, { messages, tools = [] }: ChatRequest): void {
    if (tokens < highest.tokens) return
    const characters = messages.reduce(
      (total, { content }) => total + content.length,
      JSON.stringify(tools).length,
    )
    if (tokens > highest.tokens) highest = { tokens, characters }
    if (tokens === 0 || characters < highest.characters * 1.25 + MANY_WORDS) return
    throw new InfraError(
      'harness-error',
      `the server's tokenizer route stops counting at ${formatCount(tokens)} tokens, so longer ` +
        "prompts cannot be sized. Turn off truncation in the model's tokenizer.json.",
    )
  }

  return {
    method: async () => ((await tokenizer()) ? 'tokenizer' : 'usage'),
    async count(request) {
      const tokenize = await tokenizer()
      if (!tokenize) return countByUsage(request)
      const tokens = await tokenize(connection, client.complete(request))
      refuseCeiling(tokens, request)
      if (tokens > 0) return tokens
      // A server that lacks a feature says so to the case itself, which is then skipped.
      const { toolChoice, responseFormat, ...plain } = request
      if (toolChoice || responseFormat) return this.count(plain)
      throw new InfraError('http-error', "the server's tokenizer refused a prompt. See its log.")
    },
  }
}

/** Whether a route's count matches the one that the server gave with its reply, if it gave any. */
function agrees(tokens: number, { request, reply }: Exchange): boolean {
  const served = reply.usage.promptTokens ?? tokens
  // Another API may render each tool a little differently, and that adds up, so it must be exact.
  const tolerance = request.api === 'chat' ? 4 + served * 0.02 : 0
  return tokens > 0 && Math.abs(tokens - served) <= tolerance
}

async function sendProbe(
  client: Client,
  request: ChatRequest,
  signal: AbortSignal | undefined,
): Promise<Exchange> {
  for (let tries = 1; ; tries++) {
    try {
      return await client.send({ ...request, maxTokens: 1 }, { signal })
    } catch (error) {
      // A probe is not a case, so asking again hides no result.
      const passing = error instanceof InfraError && /^(http-error|broken-stream)$/.test(error.code)
      if (!passing || isLimited(error.status) || tries === PROBE_TRIES) throw error
    }
  }
}
