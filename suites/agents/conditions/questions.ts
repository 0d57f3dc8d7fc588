import type { ChatRequest, Exchange, Message, ToolSpec } from '../../../src/client/types.ts'
import { numberAt } from '../../../src/json.ts'
import { createRandom, type Random } from '../../../src/random.ts'
import type { ModelTurn, Player } from '../../../src/run/suite.ts'
import { readPage } from '../../docvqa/page.ts'

// Everything that the conditions ask, and the answers. Each task is as easy as a task can be, and
// its answer is a code or a text that stands in the prompt.

const tool = (name: string, description: string, field: string): ToolSpec => ({
  name,
  description,
  parameters: { type: 'object', properties: { [field]: { type: 'string' } }, required: [field] },
})

export const OPEN_TICKET = tool('open_ticket', 'Opens a ticket by its number.', 'number')
export const SAVE_FILE = tool('save_file', 'Saves a text as a file.', 'content')

export const drawCode = (random: Random): string => String(random.int(10_000, 99_999))

const COPY = 'Copy every line below exactly, to the last one, and add nothing.'
const SAVE = 'Call save_file with every line below as its content, exactly, to the last one.'

export const ASK = {
  echo: (code: string) => `Repeat this exactly, and nothing else: ${code}`,
  open: (...codes: string[]) => `Use open_ticket on ticket ${codes.join(' and on ticket ')}.`,
  json: (code: string) => `Give the ticket ${code} as JSON, under the key "number".`,
  read: () => 'Which number is in the picture? Reply with the number alone.',
  invent: () => 'Make up a random number of eight digits. Reply with the number alone.',
  count: (from: number, to: number) =>
    `Write every number from ${from} to ${to}, with commas between them, and nothing else.`,
  recall: (code: string, desk: number) =>
    `Reply with two numbers and nothing else: first ${code}, and then the ticket of desk ${desk}.`,
  copy: (lines: readonly string[]) => `${COPY}\n\n${lines.join('\n')}`,
  save: (lines: readonly string[]) => `${SAVE}\n\n${lines.join('\n')}`,
}

/** Facts at the very start of a prompt. Desks count from 1. */
export function briefing(tickets: readonly string[]): Message {
  const facts = tickets.map((code, at) => `Desk ${at + 1} has ticket ${code}.`)
  return { role: 'system', content: `You work at a help desk. ${facts.join(' ')}` }
}

export const user = (content: string): Message => ({ role: 'user', content })

/** A call and its result. Some templates take only ids of nine letters and digits. */
export function openedTicket(code: string, result: string, images?: string[]): Message[] {
  const id = `call${code}`
  return [
    { role: 'assistant', content: '', calls: [{ id, ...opening(code) }] },
    { role: 'tool', callId: id, content: result, images },
  ]
}

/** All that a reply tells its client, less the thinking. */
export function visibleText({ reply }: Pick<Exchange, 'reply'>): string {
  return [reply.content, ...reply.calls.map((call) => call.arguments)].join(' ').trim()
}

const opening = (number: string) => ({
  name: OPEN_TICKET.name,
  arguments: JSON.stringify({ number }),
})

function imagesOf({ messages }: ChatRequest): string[] {
  return messages.flatMap((message) => {
    if (message.role === 'tool') return message.images ?? []
    if (typeof message.content === 'string') return []
    return message.content.flatMap((part) => (part.type === 'image' ? part.url : []))
  })
}

type Answerer = (found: string[], request: ChatRequest) => ModelTurn

const ANSWERS: [RegExp, Answerer][] = [
  [
    /Make up a random number of eight digits\./,
    (_, { extraBody }) => {
      const seed = numberAt(extraBody, 'temperature') ? (numberAt(extraBody, 'seed') ?? 0) : 0
      return { content: String(createRandom(seed, 'invented').int(1e7, 1e8 - 1)) }
    },
  ],
  [/Repeat this exactly, and nothing else: (.+)$/, ([content]) => ({ content })],
  [
    /Use open_ticket on ticket (\d+)(?: and on ticket (\d+))?\.$/,
    (codes) => ({ calls: codes.filter(Boolean).map(opening) }),
  ],
  [/Give the ticket (\d+) as JSON, under/, ([number]) => ({ content: JSON.stringify({ number }) })],
  [
    /Which number is in the picture\? Reply with the number alone\.$/,
    (_, request) => {
      const image = imagesOf(request).at(-1)
      return { content: image ? readPage(image).join('') : 'I see no picture.' }
    },
  ],
  [
    /Write every number from (\d+) to (\d{1,4}), with commas/,
    ([from, to]) => {
      const length = Math.max(0, Number(to) - Number(from) + 1)
      return { content: Array.from({ length }, (_, at) => Number(from) + at).join(', ') }
    },
  ],
  [
    /first (\d+), and then the ticket of desk (\d+)\.$/,
    ([code, desk], { messages }) => {
      const fact = new RegExp(`Desk ${desk} has ticket (\\d+)`).exec(String(messages[0]?.content))
      return { content: `${code} ${fact?.[1] ?? 'unknown'}` }
    },
  ],
  [new RegExp(`${COPY}\n\n(.+)$`, 's'), ([content]) => ({ content })],
  [
    new RegExp(`${SAVE}\n\n(.+)$`, 's'),
    ([content]) => ({ calls: [{ name: SAVE_FILE.name, arguments: JSON.stringify({ content }) }] }),
  ],
]

export const playConditions: Player = (request) => {
  const asked = request.messages.findLast(({ role }) => role === 'user')?.content ?? ''
  const text =
    typeof asked === 'string'
      ? asked
      : asked.map((part) => (part.type === 'text' ? part.text : '')).join('')
  for (const [pattern, answer] of ANSWERS) {
    const found = pattern.exec(text)
    if (found) return answer(found.slice(1), request)
  }
  return undefined
}
