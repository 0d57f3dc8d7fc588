import { UsageError } from '../errors.ts'
import { mergeDeep } from '../json.ts'
import type { Settings } from '../settings/schema.ts'
import { applyCacheMode, type CacheMode, type CacheSwitch } from './cache-mode.ts'
import { REASONING_FIELDS } from './chat/assemble.ts'
import type { Connection } from './connection.ts'
import { silenceLimits } from './deadline.ts'
import { WIRE_FORMATS } from './formats.ts'
import { type PostOptions, postRequest } from './post-request.ts'
import type { ChatRequest, Exchange, Message, WireRequest } from './types.ts'

/** What the client must know of an engine. */
export interface Dialect {
  cacheSwitch: CacheSwitch
  /** Body fields that turn thinking off. */
  noThink: Record<string, unknown>
  /** A proxy that renames reasoning hides which name the engine behind it reads. */
  renamesReasoning?: true
}

export interface ClientOptions {
  connection: Connection
  settings: Settings
  model: string
  dialect: Dialect
  /** The output budget of a request that names none. */
  maxTokens: number
}

export interface SendOptions
  extends Pick<PostOptions, 'signal' | 'allowLoops' | 'onRetry' | 'onOutput' | 'onRaw'> {
  /** By default the target's. */
  cache?: CacheMode
  /** Counts from 1. It changes the sampling seed and nothing else. */
  trial?: number
  /** Sees the route and the exact body before they are sent. */
  onRequest?(sent: { url: URL; body: string }): void
}

export interface Client {
  send(request: ChatRequest, options?: SendOptions): Promise<Exchange>
  /** The request as `send` completes it, with the target's settings and cache mode applied. */
  complete(request: ChatRequest, options?: SendOptions): WireRequest
}

export function createClient(options: ClientOptions): Client {
  const { connection, settings, model, dialect } = options
  const commonBody = mergeDeep(settings.noThink ? dialect.noThink : {}, settings.extraBody ?? {})
  const { temperature, topP, topK, minP } = settings
  const sampling = settings.serverSampling ? {} : { temperature, topP, topK, minP }

  const complete: Client['complete'] = (asked, { cache = settings.cache, trial = 1 } = {}) => {
    const request = applyCacheMode(asked, cache, dialect.cacheSwitch)
    return {
      ...request,
      messages: dialect.renamesReasoning ? request.messages.map(underBothNames) : request.messages,
      model,
      maxTokens: request.maxTokens ?? options.maxTokens,
      stream: request.stream ?? !settings.noStream,
      sampling: { seed: settings.seed + trial - 1, ...sampling },
      extraBody: mergeDeep(commonBody, request.extraBody ?? {}),
    }
  }

  return {
    complete,
    async send(asked, sendOptions = {}) {
      const request = complete(asked, sendOptions)
      const format = WIRE_FORMATS[request.api ?? 'chat']
      if (!format) throw new UsageError(`Unknown API ${request.api}.`)
      const body = JSON.stringify(mergeDeep(format.encode(request), request.extraBody ?? {}))
      sendOptions.onRequest?.({ url: connection.api(format.path), body })
      const answer = await postRequest(connection, {
        ...sendOptions,
        format,
        body,
        headers: format.headers?.(settings.apiKey),
        limits: silenceLimits({ ...request, characters: body.length }, settings.timeout),
      })
      return { request, ...answer }
    },
  }
}

function underBothNames(message: Message): Message {
  if (message.role !== 'assistant' || !message.reasoning) return message
  return { ...message, reasoning: { ...message.reasoning, fields: REASONING_FIELDS } }
}
