import type { CacheMode } from '../client/cache-mode.ts'
import type { Exchange, WireRequest } from '../client/types.ts'
import { digest } from '../digest.ts'
import { valueAt } from '../json.ts'
import { perRun } from '../memoize.ts'
import type { Server } from '../server/connect.ts'

/** What may set one request apart from another. In each list the first is the cheapest to send. */
export const CONDITIONS = {
  answer: ['call', 'text'],
  cache: ['cached', 'cold'],
  depth: ['shallow', 'deep'],
  batch: ['company', 'alone'],
  delivery: ['streamed', 'unstreamed'],
  api: ['chat', 'messages', 'responses'],
  reasoning: ['no-thinking', 'thinking'],
  sampling: ['greedy', 'sampled'],
  turn: ['after-user', 'after-tool'],
} as const

export type Dimension = keyof typeof CONDITIONS
export type Condition = (typeof CONDITIONS)[Dimension][number]
/** One condition in each dimension. Those that are unknown, or do not matter, are left out. */
export type Conditions = { [Key in Dimension]?: (typeof CONDITIONS)[Key][number] }

export const DIMENSIONS = Object.keys(CONDITIONS) as Dimension[]
const BITS = new Map<string, number>(
  Object.values(CONDITIONS)
    .flat()
    .map((name, at) => [name, 1 << at]),
)

export function maskOf(conditions: readonly string[]): number {
  return conditions.reduce((mask, condition) => mask | (BITS.get(condition) ?? 0), 0)
}

export const DEEP_TOKENS = 8000
/** A hit in between counts as neither: a template's opening is no test of the cache. */
const [COLD_TOKENS, CACHED_TOKENS] = [16, 1024]
/** Where the server gives no counts. The second is past the largest block known, of 4,176 tokens. */
const [COLD_CHARACTERS, CACHED_CHARACTERS] = [400, 18_000]
const MAX_OPENINGS = 20_000

/** The conditions of an exchange, but for `answer`, which takes the reply's defects to tell. */
export function conditionsOf(exchange: Exchange, server: Server, mode: CacheMode): Conditions {
  const { request, reply, timing } = exchange
  const sent = { ...request.sampling, ...request.body, ...request.extraBody }
  const temperature = request.body && !('temperature' in request.body) ? null : sent.temperature
  const isOff =
    request.thinking === 'off' ||
    valueAt(sent, 'chat_template_kwargs', 'enable_thinking') === false ||
    valueAt(sent, 'reasoning_effort') === 'none'
  const tokens = reply.usage.promptTokens ?? JSON.stringify(request.messages).length / 4
  return {
    cache: mode === 'cold' ? 'cold' : cacheStateOf(exchange, server),
    depth: tokens >= DEEP_TOKENS ? 'deep' : 'shallow',
    batch: timing.company > 0 ? 'company' : 'alone',
    delivery: request.stream ? 'streamed' : 'unstreamed',
    api: request.api ?? 'chat',
    reasoning: isOff && !reply.reasoning?.text.trim() ? 'no-thinking' : 'thinking',
    sampling: temperature === 0 ? 'greedy' : 'sampled',
    turn: request.messages.at(-1)?.role === 'tool' ? 'after-tool' : 'after-user',
  }
}

/** By the digest of a prompt's opening: when the server had first read it. */
const openings = perRun((_: Server) => new Map<string, number>())

/** vLLM gives no cached counts by default, so they are then judged from what we sent before. */
function cacheStateOf({ request, reply, timing }: Exchange, server: Server): Conditions['cache'] {
  const { cachedTokens } = reply.usage
  if (cachedTokens !== null) {
    if (cachedTokens >= CACHED_TOKENS) return 'cached'
    return cachedTokens < COLD_TOKENS ? 'cold' : undefined
  }
  const known = openings(server)
  if (known.size > MAX_OPENINGS) known.clear()
  const text = openingOf(request)
  const wasRead = (length: number): boolean => {
    const key = digest(text.slice(0, length))
    const readAt = Math.min(known.get(key) ?? timing.endedAt, timing.outputAt[0] ?? timing.endedAt)
    known.set(key, readAt)
    return readAt <= timing.startedAt
  }
  const [isBegun, isLong] = [wasRead(COLD_CHARACTERS), wasRead(CACHED_CHARACTERS)]
  if (isLong && text.length >= CACHED_CHARACTERS) return 'cached'
  return isBegun ? undefined : 'cold'
}

function openingOf({ tools, messages, extraBody }: WireRequest): string {
  let text = JSON.stringify([extraBody?.cache_salt, tools])
  for (const { content } of messages) {
    if (text.length >= CACHED_CHARACTERS) break
    text += typeof content === 'string' ? content : JSON.stringify(content)
  }
  return text
}
