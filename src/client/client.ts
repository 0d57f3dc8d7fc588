import { mergeDeep } from '../json.ts'
import type { Settings } from '../settings/schema.ts'
import { budgetOf, overrideFields } from './build-body.ts'
import { applyCacheMode, type CacheMode, type CacheSwitch } from './cache-mode.ts'
import { REASONING_FIELDS } from './chat/assemble.ts'
import type { Connection } from './connection.ts'
import { silenceLimits } from './deadline.ts'
import { WIRE_FORMATS } from './formats.ts'
import { type PostOptions, postRequest } from './post-request.ts'
import { serializeBody } from './serialize.ts'
import type { Api, ChatRequest, Exchange, Message, WireRequest } from './types.ts'

/** What the client must know of an engine. */
export interface Dialect {
  cacheSwitch: CacheSwitch
  /** The APIs on which it reads its cache switch and a seed. By default only `chat`. */
  extendedApis?: readonly Api[]
  /** Body fields that turn thinking off. */
  noThink: Record<Api, Record<string, unknown>>
  /** A proxy that renames reasoning hides which name the engine behind it reads. */
  renamesReasoning?: true
  /** It writes zero cached tokens where it does not know. */
  padsCachedTokens?: true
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
  /** Sends reasoning under only the name it came by, even to a proxy that renames it. */
  plainEcho?: boolean
  /** A body that another client wrote, to go in place of ours. */
  encoded?: Record<string, unknown>
  /** Sees the route and the exact body before they are sent. */
  onRequest?(sent: { url: URL; body: string }): void
  /** The same as bytes, which costs nothing however long the prompt. */
  onBody?(sent: { url: URL; body: Buffer }): void
}

export interface Client {
  send(request: ChatRequest, options?: SendOptions): Promise<Exchange>
  /** The request as `send` completes it, with the target's settings and cache mode applied. */
  complete(request: ChatRequest, options?: SendOptions): WireRequest
}

export function createClient(options: ClientOptions): Client {
  const { connection, settings, model, dialect } = options
  const { temperature, topP, topK, minP } = settings
  const sampling = settings.serverSampling ? {} : { temperature, topP, topK, minP }

  const complete: Client['complete'] = (asked, sendOptions = {}) => {
    const { cache = settings.cache, trial = 1, plainEcho } = sendOptions
    const api = asked.api ?? settings.api ?? 'chat'
    const extended = api === 'chat' || dialect.extendedApis?.includes(api)
    const request = applyCacheMode(asked, cache, extended ? dialect.cacheSwitch : 'none')
    const noThink = settings.noThink ? dialect.noThink[api] : {}
    const renamed = dialect.renamesReasoning && api === 'chat' && !plainEcho
    return {
      ...request,
      api,
      messages: renamed ? request.messages.map(underBothNames) : request.messages,
      model,
      maxTokens: request.maxTokens ?? options.maxTokens,
      stream: request.stream ?? !settings.noStream,
      sampling: { seed: extended ? settings.seed + trial - 1 : undefined, ...sampling },
      extraBody: mergeDeep(mergeDeep(noThink, settings.extraBody ?? {}), request.extraBody ?? {}),
    }
  }

  return {
    complete,
    async send(asked, sendOptions = {}) {
      const request = complete(asked, sendOptions)
      const format = WIRE_FORMATS[request.api ?? 'chat']
      const own = asked.body && { ...asked.body, model }
      // A ready-made body that names no budget gets one only when the caller gives it.
      const bound = own && !budgetOf(own, format) && { [format.budgetFields[0]]: asked.maxTokens }
      const fields = overrideFields(
        own ? { ...own, ...bound } : (sendOptions.encoded ?? format.encode(request)),
        request.extraBody ?? {},
      )
      // --extra-body may hold a budget of its own, and the reply is judged by the one that was sent.
      request.maxTokens = budgetOf(fields, format) ?? Number.POSITIVE_INFINITY
      const body = serializeBody(fields)
      sendOptions.onBody?.({ url: connection.api(format.path), body })
      sendOptions.onRequest?.({ url: connection.api(format.path), body: body.toString() })
      const answer = await postRequest(connection, {
        ...sendOptions,
        format,
        body,
        maxTokens: request.maxTokens,
        headers: format.headers?.(settings.apiKey),
        limits: silenceLimits({ ...request, characters: body.length }, settings.timeout),
      })
      if (dialect.padsCachedTokens) answer.reply.usage.cachedTokens ||= null
      return { request, ...answer }
    },
  }
}

function underBothNames(message: Message): Message {
  if (message.role !== 'assistant' || !message.reasoning) return message
  return { ...message, reasoning: { ...message.reasoning, fields: REASONING_FIELDS } }
}
