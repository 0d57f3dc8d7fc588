import type { ChatRequest, Message } from '../client/types.ts'
import { createMemo } from '../memoize.ts'
import type { TokenCounter } from '../server/tokens.ts'
import { EXCHANGES_PER_ROUND, type Filler } from './filler.ts'
import { PADDING } from './topics.ts'

/** Without a tokenizer route, no probe holds more filler than this. */
const MAX_PROBE_TOKENS = 16_000
/** In tokens a character. It keeps the filler finite when a server's counts do not grow. */
export const MIN_DENSITY = 0.1
const SAMPLE_EXCHANGES = 10
/** A probe that counts under this share of its estimate was cut by the server. */
const CUT_SHORT = 0.85

/** Measures filler in tokens. Each figure depends only on its arguments, never on earlier calls. */
export interface FillerMeter {
  /** The tokens that the first exchanges add to a prompt. */
  tokensOf(exchanges: number): Promise<number>
  /** The tokens of the head with a question of one word. */
  headTokens(): Promise<number>
  /** A first estimate of tokens per character of filler. */
  density(): Promise<number>
  paddingDensity(): Promise<number>
}

/** `head` is a scenario's system prompt and tools, so that a probe warms the cache for it. */
export function createFillerMeter(
  filler: Filler,
  counter: TokenCounter,
  head: ChatRequest,
): FillerMeter {
  const memo = createMemo<number>()
  const question: Message = { role: 'user', content: 'Thanks.' }

  const count = (exchanges: number, padding = 0): Promise<number> =>
    memo(`${exchanges}+${padding}`, () => {
      const messages = [...head.messages, ...filler.messages(exchanges, padding), question]
      return counter.count({ ...head, messages })
    })
  const measure = async (exchanges: number): Promise<number> => {
    const without = await count(0)
    return (await count(exchanges)) - without
  }

  const density = async (): Promise<number> =>
    Math.max(MIN_DENSITY, (await measure(SAMPLE_EXCHANGES)) / filler.size(SAMPLE_EXCHANGES))

  async function probe(exchanges: number): Promise<number> {
    const estimate = filler.size(exchanges) * (await density())
    const measured = await measure(exchanges)
    return exchanges > SAMPLE_EXCHANGES && measured < estimate * CUT_SHORT ? estimate : measured
  }

  return {
    density,
    headTokens: () => count(0),
    async paddingDensity() {
      const without = await count(1)
      return Math.max(
        MIN_DENSITY,
        ((await count(1, PADDING.length)) - without) / (PADDING.length + 1),
      )
    },
    async tokensOf(exchanges) {
      if ((await counter.method()) === 'tokenizer') return measure(exchanges)
      const affordable = filler.exchangesWithin(MAX_PROBE_TOKENS / (await density()))
      const anchor =
        1 + Math.max(1, Math.floor(affordable / EXCHANGES_PER_ROUND)) * EXCHANGES_PER_ROUND
      if (exchanges <= anchor) return probe(exchanges)
      return ((await probe(anchor)) * filler.size(exchanges)) / filler.size(anchor)
    },
  }
}
