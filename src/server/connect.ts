import { type Client, createClient } from '../client/client.ts'
import { type Connection, createConnection } from '../client/connection.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import type { RunState } from '../memoize.ts'
import type { Settings } from '../settings/schema.ts'
import { formatCount } from '../text/format.ts'
import { type Discovery, discover } from './discover.ts'
import type { Engine } from './engines.ts'
import { createTokenCounter, type TokenCounter } from './tokens.ts'
import { defaultOutputBudget } from './window.ts'

/** What served a run. `null` is unknown. */
export interface ServerFacts {
  engine: string
  version: string | null
  model: string
  modelSource: string | null
  /** The window that sizes prompts: the setting if there is one, else the server's figure. */
  contextSize: number | null
  /** The window by the server's own account. */
  reportedContextSize: number | null
  fingerprint: string | null
  url: string
}

/** A server that has answered, and the means to talk to it. */
export interface Server {
  facts: ServerFacts
  engine: Engine
  connection: Connection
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
}

/** Discovers and warms up a server. The caller closes its connection. */
export async function connect(options: ConnectOptions): Promise<Server> {
  const { settings, baseUrl, needsTools, signal } = options
  const connection = createConnection({ ...settings, baseUrl })
  try {
    let found = await discover(connection, settings.model)
    if (needsTools && found.toolsOff) {
      const message = `the server has tool calls turned off. ${found.toolsOff}`
      throw new InfraError('http-error', message, { permanent: true })
    }
    if (settings.noWarmup) return assemble(connection, found, options)

    const { client } = assemble(connection, found, options)
    const witness = await warmUp(client, needsTools, signal)
    // Ollama tells its window only once the model is loaded.
    if (found.contextSize === null) found = await discover(connection, found.model)
    return assemble(connection, found, options, witness)
  } catch (error) {
    await connection.close()
    throw error
  }
}

function assemble(
  connection: Connection,
  found: Discovery,
  { settings, needsTools, signal }: ConnectOptions,
  witness?: Exchange,
): Server {
  const { engine, model, modelSource, version, contextSize: reported } = found
  const contextSize = settings.contextSize ?? reported
  const maxTokens = settings.maxTokens ?? defaultOutputBudget(contextSize)
  const client = createClient({ connection, settings, model, dialect: engine, maxTokens })
  const warnings = needsTools && found.toolsDoubt ? [found.toolsDoubt] : []
  if (reported !== null && contextSize !== null && contextSize > reported) {
    warnings.push(
      `the context size is set to ${formatCount(contextSize)}, but the server reports ` +
        `${formatCount(reported)}. Long prompts will not fit.`,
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
    },
    engine,
    connection,
    client,
    tokens: createTokenCounter({ connection, client, engine, witness, signal }),
    maxTokens,
    warnings,
    state: new Map(),
  }
}

const WARM_UP: ChatRequest = { messages: [{ role: 'user', content: 'Say OK.' }], maxTokens: 8 }
const WARM_UP_TOOLS = [
  {
    name: 'get_time',
    description: 'Gives the time.',
    parameters: { type: 'object', properties: {} },
  },
]
const WARM_UP_TRIES = 3

/** A server that fails only now and then must still be tested, so one failure is not the end. */
async function warmUp(client: Client, withTools: boolean, signal?: AbortSignal): Promise<Exchange> {
  const request = withTools ? { ...WARM_UP, tools: WARM_UP_TOOLS } : WARM_UP
  for (let tries = 1; ; tries++) {
    try {
      return await client.send(request, { signal })
    } catch (error) {
      if (!(error instanceof InfraError) || error.permanent || tries === WARM_UP_TRIES) throw error
    }
  }
}
