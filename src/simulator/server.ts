import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import { WIRE_FORMATS } from '../client/formats.ts'
import { messageOf, UsageError } from '../errors.ts'
import { listAt, valueAt } from '../json.ts'
import { ownVersion } from '../own-package.ts'
import type { Player } from '../run/suite.ts'
import { complete, type SimulatedEngine } from './complete.ts'
import type { Job } from './fault.ts'
import { createFault } from './faults/index.ts'
import { promptTokenIds, textOfTokenIds } from './forced-output.ts'
import { createGpu, type GpuOptions, type GpuTime } from './gpu.ts'
import { sendError, sendJson } from './http.ts'
import { createMetricsHooks } from './metrics.ts'
import { createPrefixCache } from './prefix-cache.ts'
import { createTokenizer, tokensOf } from './prompt.ts'
import type { Surface } from './surface.ts'
import { SURFACES } from './surfaces/index.ts'
import { decodeRequest } from './surfaces/request.ts'

export interface SimulatorOptions {
  /** On loopback. By default any free one. */
  port?: number
  /** The seed of the scenarios that it answers and of its faults. By default 42. */
  seed?: number
  /** By default 262,144 tokens. */
  contextSize?: number
  /** Names of faults, each with an optional value, as in `slow=2`. */
  faults?: readonly string[]
  /** By default 4. */
  charactersPerToken?: number
  /** Tokens in a block of the prefix cache. By default 16. */
  cacheBlockSize?: number
  /** Makes it think, batch, queue and take a GPU's time. By default it answers at once. */
  gpu?: GpuOptions
}

export interface Simulator {
  /** The API's base, such as `http://127.0.0.1:41234/v1`. */
  baseUrl: string
  /** Running totals over the completion requests served. */
  readonly usage: { requests: number; promptTokens: number; cachedTokens: number }
  /** Set with the option `gpu`. */
  readonly gpuTime?: GpuTime
  close(): Promise<void>
}

const MODEL = 'simulated'

/** Starts a real HTTP server on loopback, with `play` in the place of a model. */
export async function listen(options: SimulatorOptions, play: Player): Promise<Simulator> {
  const { port = 0, seed = 42, contextSize = 262_144, faults = [], cacheBlockSize = 16 } = options
  const tokenizer = createTokenizer(options.charactersPerToken ?? 4)
  const gpu = options.gpu && createGpu(options.gpu, tokenizer)
  const engine: SimulatedEngine = {
    contextSize,
    tokenizer,
    play,
    cache: createPrefixCache(cacheBlockSize),
    hooks: [
      ...faults.map((fault) => createFault(fault, seed, { contextSize, tokenizer })),
      ...(gpu ? [gpu.hooks] : []),
      createMetricsHooks(contextSize, cacheBlockSize, gpu?.waiting),
    ],
  }
  const usage = { requests: 0, promptTokens: 0, cachedTokens: 0 }
  let open = 0

  async function serveCompletion(surface: Surface, body: unknown, response: ServerResponse) {
    const job: Job = {
      request: decodeRequest(surface.api, body),
      response,
      serial: ++usage.requests,
      others: () => open - 1,
      promptTokens: 0,
      cachedTokens: 0,
      completionTokens: 0,
    }
    open++
    try {
      await complete(job, surface, engine)
    } finally {
      open--
      usage.promptTokens += job.promptTokens
      usage.cachedTokens += job.cachedTokens
    }
  }

  const routes: Record<string, (body: unknown) => unknown> = {
    'GET /health': () => ({ status: 'ok' }),
    'GET /version': () => ({ version: ownVersion() }),
    'GET /v1/models': () => ({
      object: 'list',
      data: [
        { id: MODEL, object: 'model', owned_by: 'tool-eval-simulator', max_model_len: contextSize },
      ],
    }),
    'POST /v1/messages/count_tokens': (body) => ({
      input_tokens: tokensOf(tokenizer.render(decodeRequest('messages', body))),
    }),
    'POST /tokenize': (body) => {
      const { prompt } = body as { prompt?: unknown }
      const count =
        typeof prompt === 'string'
          ? tokenizer.count(prompt)
          : tokensOf(tokenizer.render(decodeRequest('chat', body)))
      // Ids cost time on a long prompt, so they come only to a caller that asks for the tokens.
      const tokens = valueAt(body, 'return_token_strs')
        ? promptTokenIds(decodeRequest('chat', body))
        : undefined
      return { count, tokens, max_model_len: contextSize }
    },
    'POST /detokenize': (body) => ({ prompt: textOfTokenIds(listAt(body, 'tokens')) }),
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (engine.hooks.some(({ route }) => route?.(request, response))) return
    const path = request.url?.split('?')[0]
    const posted = request.method === 'POST'
    const body: unknown = posted ? JSON.parse((await buffer(request)).toString()) : undefined
    const surface = SURFACES.find(({ api }) => posted && path === `/v1${WIRE_FORMATS[api].path}`)
    const route = routes[`${request.method} ${path}`]
    if (surface) await serveCompletion(surface, body, response)
    else if (route) sendJson(response, 200, route(body))
    else sendError(response, 404, 'Not Found')
  }

  const server = createServer((request, response) => {
    serve(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else sendError(response, 400, messageOf(error))
    })
  })
  await once(server.listen({ port, host: '127.0.0.1', backlog: 2048 }), 'listening').catch(
    (error) => {
      throw new UsageError(`Cannot listen on port ${port}: ${messageOf(error)}. Try --port 0.`)
    },
  )
  return {
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    usage,
    gpuTime: gpu?.time,
    async close() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}
