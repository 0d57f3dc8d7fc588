import { UsageError } from '../errors.ts'
import type { Trace } from '../matchers/trace.ts'
import { connect } from '../server/connect.ts'
import { readEnvironment } from '../settings/environment.ts'
import { resolveSettings } from '../settings/resolve.ts'
import type { CoreOptions } from '../settings/schema.ts'
import { createRedactor } from '../settings/secrets.ts'
import { DEFAULT_MAX_TURNS, holdConversation, type UserMessage } from './hold-conversation.ts'
import type { Tool } from './tool.ts'

export interface ConverseOptions {
  /** The server and sampling settings, as in a config file. By default from `TOOL_EVAL_*`. */
  target?: CoreOptions & Record<string, unknown>
  system?: string
  user: string | readonly UserMessage[]
  tools?: readonly Tool[]
  signal?: AbortSignal
}

/**
 * Holds one conversation with a server, for use with the matchers in an ordinary test. It throws
 * when the server could not be measured, so that an outage never reads as "no call was made".
 */
export async function converse(options: ConverseOptions): Promise<Trace> {
  const { target, system, user, tools = [], signal } = options
  // A test that names its server means that one, and must not pick up another's key or model.
  const environment = target?.baseUrl ? {} : readEnvironment(process.cwd())
  const { settings } = resolveSettings({ name: 'default', target, environment })
  const { baseUrl } = settings
  if (!baseUrl) throw new UsageError('converse needs target.baseUrl, or TOOL_EVAL_BASE_URL.')

  const conversation = {
    opening: system === undefined ? [] : [{ role: 'system' as const, content: system }],
    user: [user].flat(),
    tools,
    maxTurns: settings.maxTurns ?? DEFAULT_MAX_TURNS,
  }
  try {
    const { client, connection } = await connect({
      settings: { ...settings, noWarmup: true },
      baseUrl,
      needsTools: tools.length > 0,
      signal,
    })
    const trace = holdConversation(conversation, (request) => client.send(request, { signal }))
    return await trace.finally(connection.close)
  } catch (error) {
    if (error instanceof Error) {
      const redact = createRedactor(settings)
      Object.assign(error, redact({ message: error.message, stack: error.stack }))
    }
    throw error
  }
}
