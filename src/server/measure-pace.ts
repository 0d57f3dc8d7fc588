import type { SendOptions } from '../client/client.ts'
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

/** Takes under a minute of a DGX Spark. `undefined` when a request fails or no tokens are counted. */
export async function measurePace(server: Server, signal?: AbortSignal): Promise<Pace | undefined> {
  const ask = (content: string, more: Partial<ChatRequest>, options?: SendOptions) =>
    server.client.send({ messages: [{ role: 'user', content }], ...more }, { signal, ...options })
  const count = (from: number) => ask(`Count from ${from} to 500.`, { maxTokens: 16 })
  const all = async (sent: Promise<Exchange>[]): Promise<Exchange[]> => {
    // None may outlive a failure.
    await Promise.allSettled(sent)
    return Promise.all(sent)
  }
  try {
    const single = await count(0)
    const alone = writtenBy([single]) / secondsOf([single])
    const batch = await all(
      Array.from({ length: server.traffic.width() }, (_, at) => count(at + 1)),
    )

    const text = Array.from({ length: 700 }, (_, at) => WORDS[(at * at) % WORDS.length]).join(' ')
    const cache = { scope: String(Date.now()).slice(-12) }
    const cold = await ask(text, { maxTokens: 1 }, { cache })
    const warm = await ask(text, { maxTokens: 1 }, { cache })
    const reading = (one: Exchange): number => Math.max(0.001, secondsOf([one]) - 1 / alone)

    const thoughts = await all(
      CITIES.map((city) =>
        ask(`What time is it in ${city}?`, {
          tools: [TIME_TOOL],
          maxTokens: Math.min(server.maxTokens, 1500),
        }),
      ),
    )
    const pace: Pace = {
      prefill: (cold.reply.usage.promptTokens ?? 0) / reading(cold),
      repeatShare: Math.min(1, reading(warm) / reading(cold)),
      alone,
      batch: Math.max(alone, writtenBy(batch) / secondsOf(batch)),
      thought: mean(thoughts.map(thoughtOf)) ?? 0,
    }
    return pace.prefill > 0 && pace.alone > 0 ? pace : undefined
  } catch (error) {
    // The cases meet the same failure, and report it.
    if (error instanceof InfraError) return undefined
    throw error
  }
}

function writtenBy(exchanges: readonly Exchange[]): number {
  return sum(exchanges.map(({ reply }) => reply.usage.completionTokens ?? 0))
}

function secondsOf(exchanges: readonly Exchange[]): number {
  const timings = exchanges.map(({ timing }) => timing)
  const startedAt = Math.min(...timings.map((timing) => timing.startedAt))
  return (Math.max(...timings.map((timing) => timing.endedAt)) - startedAt) / 1000
}

/** Some APIs hide thinking, so it is what the visible answer does not account for. */
function thoughtOf({ reply: { content, calls, usage } }: Exchange): number {
  const visible = content + calls.map((call) => call.name + call.arguments).join('')
  return Math.max(0, (usage.completionTokens ?? 0) - visible.length / CHARACTERS_PER_TOKEN)
}
