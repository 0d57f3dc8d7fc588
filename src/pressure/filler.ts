import type { Message } from '../client/types.ts'
import { createRandom, type Random } from '../random.ts'
import { PADDING, PEOPLE, TOPICS } from './topics.ts'

/**
 * A round uses every question and sentence once, so all rounds take nearly the same number of
 * tokens under any tokenizer. That is what lets a small probe size a large prompt.
 */
export const EXCHANGES_PER_ROUND = TOPICS.length * 3

/** An endless earlier conversation. Every length of it starts with every shorter one. */
export interface Filler {
  /** The first exchanges, the last of them topped up with `padding` characters of small talk. */
  messages(exchanges: number, padding?: number): Message[]
  /** The characters in the first exchanges. */
  size(exchanges: number): number
  /** How many whole exchanges fit in this many characters. */
  exchangesWithin(characters: number): number
}

export function createFiller(seed: number): Filler {
  const random = createRandom(seed, 'filler')
  const decks = TOPICS.map(({ subjects }) => createDeck(subjects, random))

  return fillerOfRounds(PADDING, () => {
    const exchanges = TOPICS.flatMap(({ questions, sentences }, topic) => {
      const shuffled = random.shuffle(sentences)
      return questions.map((question, at) => {
        const subject = decks[topic]?.() ?? ''
        const answer = shuffled.slice(at * 3, at * 3 + 3).join(' ')
        return talk(fillIn(question, subject, random), fillIn(answer, subject, random))
      })
    })
    return random.shuffle(exchanges)
  })
}

function talk(question: string, answer: string): Message[] {
  return [
    { role: 'user', content: question },
    { role: 'assistant', content: answer },
  ]
}

/**
 * Filler that draws rounds of exchanges as it needs them. An exchange ends with an answer, and
 * `paddingText` is as long as `PADDING`.
 */
export function fillerOfRounds(paddingText: string, nextRound: () => Message[][]): Filler {
  const messages: Message[] = []
  const sizes = [0]
  const ends = [0]

  function add(exchange: Message[]): void {
    let total = sizes.at(-1) ?? 0
    for (const message of exchange) {
      // After a spread V8 gives each copy a shape of its own, which slows every pass over a prompt.
      messages.push(Object.assign({}, message, { filler: true as const }))
      total += message.content.length
      if (message.role === 'assistant') {
        for (const call of message.calls ?? []) total += call.arguments.length
      }
    }
    sizes.push(total)
    ends.push(messages.length)
  }

  function size(exchanges: number): number {
    while (sizes.length <= exchanges) nextRound().forEach(add)
    return sizes[exchanges] ?? 0
  }

  // A tiny first exchange lets a level just above the bare prompt be met.
  add(talk('Hello.', 'Hello!'))
  return {
    size,
    exchangesWithin(characters) {
      while ((sizes.at(-1) ?? 0) <= characters) nextRound().forEach(add)
      let [within, beyond] = [0, sizes.length - 1]
      while (beyond - within > 1) {
        const middle = (within + beyond) >> 1
        if (size(middle) <= characters) within = middle
        else beyond = middle
      }
      return within
    },
    messages(exchanges, padding = 0) {
      size(exchanges)
      const taken = messages.slice(0, ends[exchanges])
      const words = cutAtNearestWord(paddingText, padding)
      const last = taken.at(-1)
      if (last && words) taken[taken.length - 1] = { ...last, content: `${last.content} ${words}` }
      return taken
    },
  }
}

/** Deals every item once before any comes again. */
function createDeck(items: readonly string[], random: Random): () => string {
  let left: string[] = []
  return () => {
    if (left.length === 0) left = random.shuffle(items)
    return left.pop() ?? ''
  }
}

function fillIn(template: string, subject: string, random: Random): string {
  return template
    .replace(/\b([Aa]) \{it\}/g, /^[aeiou]/.test(subject) ? '$1n {it}' : '$1 {it}')
    .replaceAll('{it}', subject)
    .replaceAll('{n}', () => String(random.int(10, 30)))
    .replaceAll('{who}', () => random.pick(PEOPLE))
}

function cutAtNearestWord(text: string, characters: number): string {
  if (characters >= text.length) return text
  const before = Math.max(0, text.lastIndexOf(' ', characters))
  const after = `${text} `.indexOf(' ', characters)
  return text.slice(0, characters - before <= after - characters ? before : after)
}
