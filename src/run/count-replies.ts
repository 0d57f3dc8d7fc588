import type { CacheMode } from '../client/cache-mode.ts'
import type { Client } from '../client/client.ts'
import { findDefect, findDeviations } from '../client/defects.ts'
import { leakedThinking } from '../client/thinking.ts'
import type { Exchange } from '../client/types.ts'
import type { Server } from '../server/connect.ts'
import { withSend } from '../server/with-send.ts'
import { type Conditions, conditionsOf, DIMENSIONS } from './reply-conditions.ts'
import { keyOfReply } from './reply-counts.ts'
import type { ReplyCounts } from './sections/evidence.ts'

/** What is counted of one reply. */
export interface ReplyLabels {
  conditions: Conditions
  defects: string[]
}

/** Defects that only an attempt at a call can have, and whose rate is therefore one of calls. */
export const CALL_DEFECTS = [
  'leaked-tool-call',
  'tool-parser-error',
  'malformed-arguments',
  'schema-violation',
]

interface CountingOptions {
  /** The mode of a request that names none. */
  cache: CacheMode
  relabel?(labels: ReplyLabels, exchange: Exchange): ReplyLabels
}

/** The same server, with a client that counts each reply, so that a case's controls count too. */
export function countReplies(
  server: Server,
  { cache, relabel = (labels) => labels }: CountingOptions,
): { server: Server; counts: ReplyCounts } {
  const counts: ReplyCounts = {}
  const send: Client['send'] = async (request, options) => {
    const exchange = await server.client.send(request, options)
    const found = defectsOf(exchange, options?.allowLoops)
    const own = conditionsOf(exchange, server, options?.cache ?? cache)
    const labels = { conditions: { answer: answerOf(exchange, found), ...own }, defects: found }
    const { conditions, defects } = relabel(labels, exchange)
    const key = keyOfReply({
      conditions: DIMENSIONS.flatMap((dimension) => conditions[dimension] ?? []),
      defects,
    })
    counts[key] = (counts[key] ?? 0) + 1
    return exchange
  }
  return { server: withSend(server, send), counts }
}

function defectsOf(exchange: Exchange, allowLoops = false): string[] {
  const { request, reply } = exchange
  const cause = findDefect(exchange)?.cause
  // A reply that fills its budget was cut by us, and a refusal is the model's own choice.
  const isOurs =
    cause === 'wrong-behaviour' ||
    (cause === 'truncated' && (reply.usage.completionTokens ?? Infinity) >= request.maxTokens) ||
    (cause === 'degenerate-output' && allowLoops)
  const isGarbled = !cause && reply.content.includes('\uFFFD')
  const kinds = [
    ...(cause && !isOurs ? [cause] : []),
    ...(isGarbled ? ['broken-character'] : []),
    ...(leakedThinking(reply) ? ['reasoning-in-content'] : []),
    ...findDeviations(exchange).map(({ kind }) => kind),
  ]
  return [...new Set(kinds)].sort()
}

/** An empty or degenerate reply does not show which it was meant to be. */
function answerOf({ request, reply }: Exchange, defects: string[]): Conditions['answer'] {
  if (reply.calls.length > 0 || defects.some((kind) => CALL_DEFECTS.includes(kind))) return 'call'
  const isText = reply.content.trim() !== '' && !defects.includes('degenerate-output')
  return isText || !request.tools?.length ? 'text' : undefined
}
