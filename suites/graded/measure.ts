import type { Message } from '../../src/client/types.ts'
import type { Server } from '../../src/server/connect.ts'
import { sum } from '../../src/stats/summary.ts'

/** A prompt's size in tokens, which lies between these bounds. They are equal when it was counted. */
export interface PromptSize {
  least: number
  most: number
}

/** Tokens for each character of some text, and for the chat template around it. */
export interface Density {
  perCharacter: number
  frame: number
}

/** No text that these suites send falls outside these, in characters for each token. */
const [SPARSEST, DENSEST] = [8, 1]
const SLICE_CHARACTERS = 200
const ROW_PROBE_CHARACTERS = 12_000

export function charactersOf(messages: readonly Message[]): number {
  return sum(messages.map(({ content }) => content.length))
}

/** Counts an even excerpt of about `characters`, since a count may cost a prefill. */
export async function probeDensity(
  server: Server,
  messages: readonly Message[],
  characters: number,
): Promise<Density> {
  const excerpt = excerptOf(messages, characters)
  const frame = (await server.tokens.count({ messages: [{ role: 'user', content: '.' }] })) - 1
  const tokens = (await server.tokens.count({ messages: excerpt })) - frame
  // The floor keeps prompts finite when a server's counts do not grow with the prompt.
  return { frame, perCharacter: Math.max(1 / SPARSEST, tokens / charactersOf(excerpt)) }
}

export function estimateTokens(messages: readonly Message[], density: Density): number {
  return density.frame + charactersOf(messages) * density.perCharacter
}

export function sizeAround(tokens: number, doubt: number): PromptSize {
  return { least: Math.floor(tokens * (1 - doubt)), most: Math.ceil(tokens * (1 + doubt)) }
}

/** Sizes a dataset's prompt. Without a tokenizer route, only one near the window is probed. */
export async function measureRow(server: Server, messages: Message[]): Promise<PromptSize> {
  const characters = charactersOf(messages)
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  const bounds = { least: Math.floor(characters / SPARSEST), most: characters / DENSEST }
  if (bounds.least > window) return bounds
  if ((await server.tokens.method()) === 'tokenizer') {
    return sizeAround(await server.tokens.count({ messages }), 0)
  }
  if (bounds.most + server.maxTokens < window) return bounds
  const density = await probeDensity(server, messages, Math.min(ROW_PROBE_CHARACTERS, window / 2))
  return sizeAround(estimateTokens(messages, density), 0.1)
}

/** Whole exchanges of a conversation, so that its share of template stays; else slices of text. */
function excerptOf(messages: readonly Message[], characters: number): readonly Message[] {
  const total = charactersOf(messages)
  if (total <= characters) return messages
  const stride = Math.ceil(total / characters)
  const exchanges = messages.filter((_, at) => Math.floor(at / 2) % stride === stride >> 1)
  const kept = charactersOf(exchanges)
  if (messages.length > 2 && exchanges[0]?.role === 'user' && kept <= 2 * characters) {
    const whole = exchanges.at(-1)?.role === 'user'
    return whole ? exchanges : [...exchanges, { role: 'user', content: '.' }]
  }

  const text = messages.map(({ content }) => content).join(' ')
  const count = Math.ceil(characters / SLICE_CHARACTERS)
  // Tokenizers split before a space, so a slice cut there counts as it does in place.
  const snap = (at: number): number => at + Math.max(0, text.slice(at, at + 60).indexOf(' '))
  const slices = Array.from({ length: count }, (_, index) => {
    const start = Math.floor(((index + 0.5) * (text.length - SLICE_CHARACTERS)) / count)
    return text.slice(snap(start), snap(start + SLICE_CHARACTERS))
  })
  return [{ role: 'user', content: slices.join('').toWellFormed() }]
}
