import { mergeDeep } from '../json.ts'
import { stringifyAsWritten } from '../json-as-written.ts'
import type { Settings } from '../settings/schema.ts'
import { formatCount } from '../text/format.ts'
import { type Adaptation, adaptBudget, adaptFields, findBudgetCap } from './adaptations.ts'
import { budgetOf, overrideFields } from './build-body.ts'
import { applyCacheMode, type CacheMode, type CacheSwitch } from './cache-mode.ts'
import { REASONING_FIELDS } from './chat/assemble.ts'
import type { Connection } from './connection.ts'
import { silenceLimits } from './deadline.ts'
import { WIRE_FORMATS } from './formats.ts'
import { type PostOptions, postRequest } from './post-request.ts'
import { describeBody } from './server-errors.ts'
import { asSent, leakedThinking, separateThinking } from './thinking.ts'
import {
  createThinkingSwitch,
  type Restraint,
  THINKING_ROOM_TOKENS,
  type ThinkingFields,
} from './thinking-switch.ts'
import type { Traffic } from './traffic.ts'
import type { Api, ChatRequest, Exchange, Message, Reply, WireRequest } from './types.ts'
import type { WireFormat } from './wire-format.ts'

/** What the client must know of an engine. */
export interface Dialect extends ThinkingFields {
  cacheSwitch: CacheSwitch
  /** The APIs on which it reads its cache switch and a seed. By default only `chat`. */
  extendedApis?: readonly Api[]
  /** How to have it send reasoning apart from the content. */
  reasoningParserFix?: string
  /** A proxy that renames reasoning hides which name the engine behind it reads. */
  renamesReasoning?: true
  /** It writes zero cached tokens where it does not know. */
  padsCachedTokens?: true
}

export interface ClientOptions {
  connection: Connection
  traffic: Traffic
  settings: Settings
  model: string
  dialect: Dialect
  /** The output budget of a request that names none. */
  maxTokens: number
  adaptations?: readonly Adaptation[]
  /** Throws a request's error, or in its place a better one, such as the log of a server that died. */
  explainError?(error: unknown): Promise<never>
}

export interface SendOptions
  extends Pick<PostOptions, 'signal' | 'burst' | 'allowLoops' | 'onRetry' | 'onOutput' | 'onRaw'> {
  /** By default the target's. */
  cache?: CacheMode
  /** Counts from 1. It changes the sampling seed and nothing else. */
  trial?: number
  /** Sends reasoning under only the name it came by, even to a proxy that renames it. */
  plainEcho?: boolean
  /** A body that another client wrote, to go in place of ours. */
  encoded?: Record<string, unknown>
  /** Another route and wire format than those of the request's API. */
  format?: WireFormat
  /** Sees the route, the exact body and the request's own headers before they are sent. */
  onRequest?(sent: { url: URL; body: string; headers?: Record<string, string> }): void
}

export interface Client {
  send(request: ChatRequest, options?: SendOptions): Promise<Exchange>
  /** The request as `send` completes it, with the target's settings and cache mode applied. */
  complete(request: ChatRequest, options?: SendOptions): WireRequest
  /** Fields of a body, renamed or left out as the warm-up showed that the server needs. */
  adapt(fields: Record<string, unknown>, api: Api): Record<string, unknown>
}

export function createClient(options: ClientOptions): Client {
  const { connection, settings, model, dialect, adaptations = [] } = options
  const { temperature, topP, topK, minP } = settings
  const sampling = settings.serverSampling ? {} : { temperature, topP, topK, minP }
  let cap = Number.POSITIVE_INFINITY

  const thinkingSwitch = createThinkingSwitch(dialect)

  function restrain(asked: ChatRequest, refused?: readonly ChatRequest['thinking'][]): Restraint {
    const wanted = asked.thinking && settings.noThink ? 'off' : asked.thinking
    return thinkingSwitch.choose(asked.api ?? settings.api ?? 'chat', wanted, refused)
  }

  function sizedBudget({ answerTokens }: ChatRequest, holds: boolean): number {
    const isSized = holds && answerTokens && !settings.maxTokens
    return isSized ? answerTokens + THINKING_ROOM_TOKENS : Number.POSITIVE_INFINITY
  }

  function complete(
    asked: ChatRequest,
    sendOptions: SendOptions = {},
    { api, thinking, fields, holds } = restrain(asked),
  ): WireRequest {
    const { cache = settings.cache, trial = 1, plainEcho } = sendOptions
    const extended = api === 'chat' || dialect.extendedApis?.includes(api)
    const request = applyCacheMode(asked, cache, extended ? dialect.cacheSwitch : 'none')
    const noThink = settings.noThink ? adaptFields(dialect.noThink[api], api, adaptations) : {}
    const renamed = dialect.renamesReasoning && api === 'chat' && !plainEcho
    // A probe's switch goes over the user's own thinking, but a field that they remove stays out.
    const own = settings.extraBody ?? {}
    const switches = Object.entries(adaptFields(fields, api, adaptations))
    const restrained = mergeDeep(
      own,
      Object.fromEntries(switches.filter(([field]) => own[field] !== null)),
    )
    const overrides = mergeDeep(restrained, request.extraBody ?? {})
    const budget = Math.min(request.maxTokens ?? options.maxTokens, sizedBudget(asked, holds))
    const messages = request.messages.map((one) => (one.role === 'assistant' ? asSent(one) : one))
    return {
      ...request,
      api,
      messages: renamed ? messages.map(underBothNames) : messages,
      model,
      thinking,
      maxTokens: adaptBudget(Math.min(budget, cap), adaptations),
      stream: request.stream ?? !settings.noStream,
      sampling: { seed: extended ? settings.seed + trial - 1 : undefined, ...sampling },
      // The nulls stay, since they have yet to remove fields of the body.
      extraBody: { ...overrides, ...overrideFields(noThink, overrides) },
    }
  }

  async function post(
    asked: ChatRequest,
    request: WireRequest,
    sendOptions: SendOptions,
  ): Promise<Exchange> {
    const { api = 'chat' } = request
    const format = sendOptions.format ?? WIRE_FORMATS[api]
    const own = asked.body && { ...asked.body, model, ...withoutThinking(asked.body, request) }
    const given = own ?? sendOptions.encoded
    // A ready-made body that names no budget gets one only when the caller gives or sizes it.
    const named = asked.answerTokens ? request.maxTokens : asked.maxTokens
    const bound = given && !budgetOf(given, format) ? { [format.budgetFields[0]]: named } : {}
    const ours = own ? bound : { ...(given ?? format.encode(request)), ...bound }
    const fields = overrideFields(
      { ...own, ...adaptFields(ours, api, adaptations) },
      request.extraBody ?? {},
    )
    // --extra-body may hold a budget of its own, and the reply is judged by the one that was sent.
    request.maxTokens = budgetOf(fields, format) ?? Number.POSITIVE_INFINITY
    const body = own ? stringifyAsWritten(fields) : JSON.stringify(fields)
    const url = new URL(connection.api(format.path))
    if (asked.query) url.search += `${url.search && '&'}${asked.query}`
    sendOptions.onRequest?.({ url, body, ...(asked.headers && { headers: asked.headers }) })
    const answer = await postRequest(connection, {
      ...sendOptions,
      traffic: options.traffic,
      url,
      format,
      body,
      maxTokens: request.maxTokens,
      headers: { ...asked.headers, ...format.headers?.(settings.apiKey) },
      limits: silenceLimits({ ...request, characters: body.length }, settings.timeout),
    }).catch(options.explainError)
    if (dialect.padsCachedTokens) answer.reply.usage.cachedTokens ||= null
    const reply = separateThinking(answer.reply, request)
    return { request, reply, timing: answer.timing, warnings: warningsOf(reply, options) }
  }

  /** The warm-up cannot learn of a cap on the budget, nor how thinking can be held back. */
  async function send(
    asked: ChatRequest,
    sendOptions: SendOptions = {},
    refused: readonly ChatRequest['thinking'][] = [],
  ): Promise<Exchange> {
    const restraint = restrain(asked, refused)
    const request = complete(asked, sendOptions, restraint)
    const budget = request.maxTokens
    let said = ''
    const onRaw = (text: string, status: number): void => {
      if (status === 400 || status === 422) said = text
      sendOptions.onRaw?.(text, status)
    }
    try {
      const exchange = await post(asked, request, { ...sendOptions, onRaw })
      if (budget === cap) {
        exchange.warnings?.push(
          `the server refused our output budget, so none is over ${formatCount(cap)} tokens`,
        )
      }
      const isShort = thinkingSwitch.learn(restraint, exchange, refused)
      const wasSized = request.maxTokens === sizedBudget(asked, restraint.holds)
      // Our own budget cut a model that thinks whatever it is told, so nothing was answered.
      if (isShort || !wasSized || exchange.reply.finishReason !== 'length') return exchange
    } catch (error) {
      const isOurs =
        !(asked.body || sendOptions.encoded || settings.maxTokens) &&
        budget <= options.maxTokens &&
        budget === request.maxTokens
      const found = isOurs && said && findBudgetCap(describeBody(said), budget)
      if (found) cap = Math.min(cap, found)
      else if (!thinkingSwitch.mayBeRefused(restraint, error)) throw error
      else return send(asked, sendOptions, [...refused, restraint.thinking])
    }
    return send(asked, sendOptions, refused)
  }

  return { complete, send, adapt: (fields, api) => adaptFields(fields, api, adaptations) }
}

/** A ready-made Messages body may turn thinking on, and a budget may not stand beside `disabled`. */
function withoutThinking(body: Record<string, unknown>, { thinking }: WireRequest): object {
  return thinking === 'off' && body.thinking ? { thinking: { type: 'disabled' } } : {}
}

function warningsOf(reply: Reply, { settings, dialect }: ClientOptions): string[] {
  const fix =
    dialect.reasoningParserFix ??
    'Turn on its reasoning parser (on vLLM and SGLang, --reasoning-parser)'
  return [
    leakedThinking(reply) &&
      `the server left thinking in the content, which was not graded as the answer. ${fix}`,
    settings.noThink &&
      reply.reasoning?.text.trim() &&
      "the model still reasoned under --no-think, so the server or its chat template ignores that switch. Give the model's own with --extra-body",
    reply.finishReason === 'refusal' && 'the model refused: its stop reason is "refusal"',
  ].filter((warning): warning is string => Boolean(warning))
}

function underBothNames(message: Message): Message {
  if (message.role !== 'assistant' || !message.reasoning) return message
  return { ...message, reasoning: { ...message.reasoning, fields: REASONING_FIELDS } }
}
