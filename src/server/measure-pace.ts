import { allEnded } from '../all-ended.ts'
import { freshNonce } from '../client/cache-mode.ts'
import type { SendOptions } from '../client/client.ts'
import { durationOf } from '../client/duration.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import { mean, sum } from '../stats/summary.ts'
import type { Server } from './connect.ts'

/** What decides how long a run takes. Rates are tokens a second. */
export interface Pace {
  prefill: number
  /** Of a short prompt that is sent again, the share that is prefilled again. Large blocks make it 1. */
  repeatShare: number
  alone: number
  /** Over all the requests of a batch. */
  batch: number
  /** The mean tokens of thought in a reply. */
  thought: number
}

/** A 27B model in FP8 on one DGX Spark with ten slots, from its users' published figures. */
export const SPARK_PACE: Pace = { prefill: 1700, repeatShare: 1, alone: 8, batch: 58, thought: 115 }

const CHARACTERS_PER_TOKEN = 4
const WORDS = 'north river lamp under seven garden quiet stone after winter road'.split(' ')
const CITIES = ['Oslo', 'Lima', 'Cairo', 'Perth', 'Quito', 'Delhi', 'Accra', 'Hanoi']
const TIME_TOOL = {
  name: 'get_time',
  description: 'Gives the local time in a city.',
  parameters: { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] },
}

/** On a fast server a probe grows until it takes this long, so that we do not time ourselves. */
const LEAST_SECONDS = 0.3
const [SHORT_WORDS, MOST_WORDS] = [700, 12_000]
const [FEWEST_TOKENS, MOST_TOKENS] = [16, 64]

type SendPrompt = (
  content: string,
  more: Partial<ChatRequest>,
  options?: SendOptions,
) => Promise<Exchange>

/** Takes under a minute of a DGX Spark. `undefined` when a request fails or no tokens are counted. */
export async function measurePace(server: Server, signal?: AbortSignal): Promise<Pace | undefined> {
  const ask: SendPrompt = (content, more, options) =>
    server.client.send({ messages: [{ role: 'user', content }], ...more }, { signal, ...options })
  try {
    const maxTokens = Math.min(server.maxTokens, 1500)
    const thoughts = await allEnded(
      CITIES.map((city) => ask(`What time is it in ${city}?`, { tools: [TIME_TOOL], maxTokens })),
    )
    const alone = await measureDecoding(ask, 1)
    const pace: Pace = {
      alone,
      batch: Math.max(alone, await measureDecoding(ask, server.traffic.width())),
      thought: mean(thoughts.map(thoughtOf)) ?? 0,
      ...(await measurePrefill(ask, server.facts.contextSize ?? 0)),
    }
    return pace.prefill > 0 && pace.alone > 0 ? pace : undefined
  } catch (error) {
    // The cases meet the same failure, and report it.
    if (error instanceof InfraError) return undefined
    throw error
  }
}

async function measureDecoding(ask: SendPrompt, width: number): Promise<number> {
  for (let maxTokens = FEWEST_TOKENS; ; maxTokens *= 4) {
    const batch = await allEnded(
      Array.from({ length: width }, (_, at) => ask(`Count from ${at} to 500.`, { maxTokens })),
    )
    const seconds = durationOf(...batch) / 1000
    if (seconds >= LEAST_SECONDS || maxTokens >= MOST_TOKENS) return writtenBy(batch) / seconds
  }
}

async function measurePrefill(
  ask: SendPrompt,
  window: number,
): Promise<Pick<Pace, 'prefill' | 'repeatShare'>> {
  const cache = { scope: freshNonce() }
  async function read(words: number, options: SendOptions) {
    const text = Array.from({ length: words }, (_, at) => WORDS[(at * at) % WORDS.length]).join(' ')
    const exchange = await ask(text, { maxTokens: 1 }, options)
    return { tokens: exchange.reply.usage.promptTokens ?? 0, seconds: durationOf(exchange) / 1000 }
  }
  async function fastest(words: number): Promise<number> {
    const [first, second] = [await read(words, { cache }), await read(words, { cache })]
    return Math.min(first.seconds, second.seconds)
  }
  const overhead = await fastest(1)
  const short = await read(SHORT_WORDS, { cache })
  const again = (await fastest(SHORT_WORDS)) - overhead
  const words = Math.min(MOST_WORDS, Math.floor(window / 3))
  const isTooShort = short.seconds - overhead < LEAST_SECONDS && words > SHORT_WORDS
  const { tokens, seconds } = isTooShort ? await read(words, { cache: 'cold' }) : short
  const prefill = tokens / Math.max(0.001, seconds - overhead)
  return { prefill, repeatShare: Math.max(0, Math.min(1, (again * prefill) / short.tokens)) }
}

function writtenBy(exchanges: readonly Exchange[]): number {
  return sum(exchanges.map(({ reply }) => reply.usage.completionTokens ?? 0))
}

/** Some APIs hide thinking, so it is what the visible answer does not account for. */
function thoughtOf({ reply: { content, calls, usage } }: Exchange): number {
  const visible = content + calls.map((call) => call.name + call.arguments).join('')
  return Math.max(0, (usage.completionTokens ?? 0) - visible.length / CHARACTERS_PER_TOKEN)
}
