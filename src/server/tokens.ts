import type { Client } from '../client/client.ts'
import type { Connection } from '../client/connection.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { createMemo } from '../memoize.ts'
import type { Engine } from './engines.ts'
import { type Tokenizer, tokenizersFor } from './tokenizers.ts'

export interface TokenCounter {
  /** `tokenizer` counts for free. `usage` pays a prefill for each count, so keep those small. */
  method(): Promise<'tokenizer' | 'usage'>
  /** The tokens of the whole prompt, as the server's template and tokenizer make it. */
  count(request: ChatRequest): Promise<number>
}

const SAMPLE: ChatRequest = { messages: [{ role: 'user', content: 'Hello.' }] }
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
  const memo = createMemo<Tokenizer | undefined>()

  async function probe(request: ChatRequest): Promise<number> {
    for (let tries = 1; ; tries++) {
      try {
        const { reply } = await client.send({ ...request, maxTokens: 1 }, { signal })
        if (reply.usage.promptTokens) return reply.usage.promptTokens
        throw new InfraError(
          'harness-error',
          'the server has no tokenizer route and reports no usage, so prompts cannot be sized. ' +
            'Turn usage reporting on, or try --no-stream.',
        )
      } catch (error) {
        // A probe is not a case, so asking again hides no result.
        const passing =
          error instanceof InfraError && /^(http-error|broken-stream)$/.test(error.code)
        if (!passing || tries === PROBE_TRIES) throw error
      }
    }
  }

  async function findTokenizer(): Promise<Tokenizer | undefined> {
    const request = witness?.request ?? client.complete(SAMPLE)
    for (const tokenize of tokenizersFor(engine, request.api)) {
      // llama.cpp answers a body of the wrong shape with 200 and no tokens, so zero is "unsupported".
      const tokens = await tokenize(connection, request).catch(() => 0)
      const served = witness?.reply.usage.promptTokens ?? tokens
      // A route that skips the tools or the template would size every prompt wrongly. Another API
      // may render each tool a little differently, and that adds up, so there it must be exact.
      const tolerance = request.api === 'chat' ? 4 + served * 0.02 : 0
      if (tokens > 0 && Math.abs(tokens - served) <= tolerance) return tokenize
    }
    return undefined
  }
  const tokenizer = (): Promise<Tokenizer | undefined> => memo('tokenizer', findTokenizer)

  return {
    method: async () => ((await tokenizer()) ? 'tokenizer' : 'usage'),
    async count(request) {
      const tokenize = await tokenizer()
      if (!tokenize) return probe(request)
      const tokens = await tokenize(connection, client.complete(request))
      if (tokens > 0) return tokens
      throw new InfraError('http-error', "the server's tokenizer refused a prompt. See its log.")
    },
  }
}
