import type { z } from 'zod'
import { describeAdaptation } from '../client/adaptations.ts'
import { type Client, type ClientOptions, createClient } from '../client/client.ts'
import { type Connection, createConnection } from '../client/connection.ts'
import { createTraffic, type Traffic } from '../client/traffic.ts'
import { InfraError } from '../errors.ts'
import type { RunState } from '../memoize.ts'
import type { Settings } from '../settings/schema.ts'
import { formatCount } from '../text/format.ts'
import { type Discovery, discover } from './discover.ts'
import type { Engine } from './engines.ts'
import type { serverSchema } from './facts.ts'
import { createTokenCounter, type TokenCounter } from './tokens.ts'
import { type WarmedUp, warmUp } from './warm-up.ts'
import { defaultOutputBudget } from './window.ts'

/** The facts of a server that has answered. */
export type ServerFacts = z.infer<typeof serverSchema> & Record<'engine' | 'model' | 'url', string>

/** A server that has answered, and the means to talk to it. */
export interface Server {
  facts: ServerFacts
  engine: Engine
  connection: Connection
  traffic: Traffic
  /** Its Prometheus page, when that is not beside the API. */
  metricsUrl?: string
  client: Client
  tokens: TokenCounter
  /** The output budget of a request that names none. */
  maxTokens: number
  warnings: string[]
  /** What the run's cases have learnt of it. */
  state?: RunState
}

export interface ConnectOptions {
  settings: Settings
  baseUrl: string
  /** The run will offer tools, so a server that has them turned off is refused at once. */
  needsTools: boolean
  signal?: AbortSignal
  explainError?: ClientOptions['explainError']
}

/** Discovers and warms up a server. The caller closes its connection. */
export async function connect(options: ConnectOptions): Promise<Server> {
  const { settings, baseUrl, needsTools, signal } = options
  const connection = createConnection({ ...settings, baseUrl })
  const line = { connection, traffic: createTraffic(settings.parallel) }
  try {
    let found = await discover(connection, settings.model)
    if (needsTools && found.toolsOff) {
      const message = `the server has tool calls turned off. ${found.toolsOff}`
      throw new InfraError('http-error', message, { permanent: true })
    }
    if (settings.noWarmup) return assemble(line, found, options)

    const warmed = await warmUp({
      clientWith: (adaptations) => assemble(line, found, options, { adaptations }).client,
      withTools: needsTools,
      extraBody: settings.extraBody,
      signal,
    })
    // Ollama, LM Studio and llama.cpp's router tell the window only once the model is loaded.
    if (found.contextSize === null) found = await discover(connection, found.model)
    return assemble(line, found, options, warmed)
  } catch (error) {
    await connection.close()
    throw error
  }
}

function assemble(
  { connection, traffic }: Pick<Server, 'connection' | 'traffic'>,
  found: Discovery,
  { settings, needsTools, signal, explainError }: ConnectOptions,
  { witness, adaptations = [] }: Partial<WarmedUp> = {},
): Server {
  const { engine, model, modelSource, version, contextSize: reported } = found
  const contextSize = settings.contextSize ?? reported
  const maxTokens = settings.maxTokens ?? defaultOutputBudget(contextSize)
  const client = createClient({
    connection,
    traffic,
    settings,
    model,
    dialect: engine,
    maxTokens,
    adaptations,
    explainError,
  })
  const warnings = needsTools && found.toolsDoubt ? [found.toolsDoubt] : []
  if (reported !== null && contextSize !== null && contextSize > reported) {
    warnings.push(
      `the context size is set to ${formatCount(contextSize)}, but the server reports ` +
        `${formatCount(reported)}. Long prompts will not fit.`,
    )
  }
  const adapted = adaptations.map(describeAdaptation)
  if (adapted.length > 0) {
    warnings.push(
      `the server refused our first request, so in every request ${adapted.join('; ')}.`,
    )
  }
  return {
    facts: {
      engine: engine.name,
      version,
      model,
      modelSource,
      contextSize,
      reportedContextSize: reported,
      fingerprint: witness?.reply.fingerprint ?? null,
      url: connection.url,
      ...(adapted.length > 0 ? { adaptations: adapted } : {}),
    },
    engine,
    connection,
    traffic,
    metricsUrl: settings.metricsUrl,
    client,
    tokens: createTokenCounter({ connection, client, engine, witness, signal }),
    // The client may learn of a cap later.
    get maxTokens() {
      return client.complete({ messages: [] }, { cache: 'shared' }).maxTokens
    },
    warnings,
    state: new Map(),
  }
}
