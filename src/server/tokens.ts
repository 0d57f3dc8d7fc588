import { encodeChatPrompt } from '../client/chat/encode.ts'
import type { Client } from '../client/client.ts'
import type { Connection } from '../client/connection.ts'
import { explainNetworkError } from '../client/network-errors.ts'
import type { ChatRequest, Exchange, WireRequest } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { listAt, numberAt, textAt } from '../json.ts'
import { createMemo } from '../memoize.ts'
import type { Engine } from './engines.ts'

export interface TokenCounter {
  /** `tokenizer` counts for free. `usage` pays a prefill for each count, so keep those small. */
  method(): Promise<'tokenizer' | 'usage'>
  /** The tokens of the whole prompt, as the server's template and tokenizer make it. */
  count(request: ChatRequest): Promise<number>
}

type Post = (path: string, body: unknown) => Promise<unknown>

const TOKENIZERS: Record<
  NonNullable<Engine['tokenizer']>,
  (post: Post, prompt: Record<string, unknown>) => Promise<number>
> = {
  async messages(post, prompt) {
    const answer = await post('/tokenize', prompt)
    return numberAt(answer, 'count') ?? listAt(answer, 'tokens').length
  },
  async template(post, prompt) {
    const content = textAt(await post('/apply-template', prompt), 'prompt')
    if (!content) return 0
    return listAt(await post('/tokenize', { content, add_special: true }), 'tokens').length
  },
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
  const memo = createMemo<'tokenizer' | 'usage'>()

  const post: Post = async (path, body) => {
    const answer = await connection.fetchJson(connection.root(path), body).catch((error) => {
      throw explainNetworkError(error, connection.url)
    })
    return answer.status === 200 ? answer.json : undefined
  }

  async function tokenize(request: WireRequest): Promise<number> {
    if (!engine.tokenizer) return 0
    const { chat_template_kwargs, reasoning_effort } = request.extraBody ?? {}
    const prompt = { model: request.model, ...encodeChatPrompt(request) }
    return TOKENIZERS[engine.tokenizer](post, { ...prompt, chat_template_kwargs, reasoning_effort })
  }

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

  const method: TokenCounter['method'] = () =>
    memo('method', async () => {
      // llama.cpp answers a body of the wrong shape with 200 and no tokens, so zero is "unsupported".
      const tokens = await tokenize(witness?.request ?? client.complete(SAMPLE)).catch(() => 0)
      const served = witness?.reply.usage.promptTokens ?? tokens
      // A route that skips the tools or the template would size every prompt wrongly.
      return tokens > 0 && Math.abs(tokens - served) <= 4 + served * 0.02 ? 'tokenizer' : 'usage'
    })

  return {
    method,
    async count(request) {
      if ((await method()) === 'usage') return probe(request)
      const tokens = await tokenize(client.complete(request))
      if (tokens > 0) return tokens
      throw new InfraError('http-error', "the server's tokenizer refused a prompt. See its log.")
    },
  }
}
