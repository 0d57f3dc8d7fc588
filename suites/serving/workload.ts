import { freshNonce } from '../../src/client/cache-mode.ts'
import type { ChatRequest, Message } from '../../src/client/types.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import { TOPICS } from '../../src/pressure/topics.ts'
import { createRandom } from '../../src/random.ts'
import type { Server } from '../../src/server/connect.ts'
import type { ServingSettings } from './definition.ts'
import type { OwnPrompts } from './own-prompts.ts'
import { defaultRequestCount, type Shape } from './shape.ts'

/** The requests of one timed load. */
export interface Workload {
  count: number
  requestAt(index: number): ChatRequest & { maxTokens: number }
  /** What each prompt should count. Unknown for the user's own. */
  promptTokens?: number
  /** Puts the depth into the cache, before the clock starts. */
  primer?: { request: ChatRequest; tokens: number }
}

export const ESSAY_TASK = 'Write a very long essay about '

export function ownWorkload(
  { rows }: OwnPrompts,
  { tg }: Shape,
  settings: ServingSettings,
): Workload {
  return {
    count: settings.numPrompts ?? rows.length,
    requestAt(index) {
      const row = rows[index % rows.length]
      const messages: Message[] = [{ role: 'user', content: row?.prompt ?? '' }]
      return { messages, maxTokens: row?.output_tokens ?? tg }
    },
  }
}

/** An earlier conversation in plain English, and then a task that takes many tokens to answer. */
export async function naturalWorkload(
  shape: Shape & Required<Pick<Shape, 'size'>>,
  server: Server,
  settings: ServingSettings,
): Promise<Workload> {
  const { pp, depth } = shape.size
  const { seed, perfCache } = settings
  const subjects = createRandom(seed, 'serving').shuffle(TOPICS.flatMap((topic) => topic.subjects))
  const taskAt = (index: number): Message => ({
    role: 'user',
    content: `${ESSAY_TASK}the ${subjects[index % subjects.length]}.`,
  })

  // A nonce takes room too. The client adds one where the engine has no switch for its cache.
  const hasNonce = perfCache || (server.engine.cacheSwitch === 'none' && settings.cache !== 'cold')
  const bare = { messages: [hasNonce ? withNonce(taskAt(0), '100000000000') : taskAt(0)] }
  const sizer = sizerFor(server, seed)
  const whole = await sizer.toTokens(bare, depth + pp)
  const history = whole.messages()
  const cached = perfCache && depth > 0 ? await sizer.toTokens(bare, depth) : undefined
  const shared = cached?.messages().length ?? 0

  const forcesLength = server.engine.takesIgnoreEos && settings.extraBody?.ignore_eos === undefined
  return {
    count: settings.numPrompts ?? defaultRequestCount(shape),
    promptTokens: whole.expectedTokens,
    primer: cached && {
      request: { messages: [...history.slice(0, shared), taskAt(0)], maxTokens: 1 },
      tokens: cached.expectedTokens,
    },
    requestAt(index) {
      const messages = [...history, taskAt(index)]
      // The nonce ends the cached part, so that what follows the depth is always computed.
      const first = messages[shared]
      if (perfCache && first) messages[shared] = withNonce(first, freshNonce())
      return { messages, maxTokens: shape.tg, extraBody: forcesLength ? { ignore_eos: true } : {} }
    },
  }
}

function withNonce(message: Message, nonce: string): Message {
  return { ...message, content: `[${nonce}] ${message.content}` }
}
