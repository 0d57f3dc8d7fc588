import { z } from 'zod'
import type { Message } from '../../src/client/types.ts'
import type { Random } from '../../src/random.ts'
import type { ModelTurn, Player } from '../../src/run/suite.ts'
import { defineTool } from '../../src/scenario/tool.ts'

// Everything that this suite asks, and the answers. The tasks are as easy as a task can be, so
// that a change in the replies is a change in the server.

export const getOrder = defineTool({
  name: 'get_order',
  description: 'Gives the status of an order.',
  parameters: z.object({ order_id: z.string() }),
}).returns(({ order_id }) => ({ order_id, status: 'packed', parcels: 2 }))

const cancelOrder = defineTool({
  name: 'cancel_order',
  description: 'Cancels an order.',
  parameters: z.object({ order_id: z.string(), reason: z.string() }),
})

export const TOOLS = [getOrder, cancelOrder]

const PLACES = ['harbour', 'bakery', 'glacier', 'library', 'orchard', 'railway', 'desert', 'market']

export const drawCode = (random: Random): string => String(random.int(100_000, 999_999))

export const ASK = {
  echo: (code: string) => `Reply with the number ${code} and nothing else.`,
  lookUp: (code: string) => `Use get_order to look up the order ${code}.`,
  recall: (shelf: string) => `Which order is on shelf ${shelf}? Reply with its number.`,
  lookUpShelf: (shelf: string) => `Use get_order to look up the order on shelf ${shelf}.`,
  describe: (random: Random, sentences: number) =>
    `Describe a ${random.pick(PLACES)} in the year ${random.int(1800, 2100)} in ${sentences} sentences.`,
}

export function briefing(shelves: Record<string, string>): Message {
  const facts = Object.entries(shelves).map(
    ([shelf, code]) => `Shelf ${shelf} holds order ${code}.`,
  )
  return { role: 'system', content: `You are a warehouse assistant. ${facts.join(' ')}` }
}

const call = (order_id: string): ModelTurn => ({
  calls: [{ name: getOrder.name, arguments: JSON.stringify({ order_id }) }],
})

const ANSWERS: [RegExp, (value: string, onShelf: string) => ModelTurn][] = [
  [/Reply with the number (\d+) and nothing else\.$/, (code) => ({ content: code })],
  [/Use get_order to look up the order (\d+)\.$/, call],
  [/Which order is on shelf (\w)\? Reply with its number\.$/, (_, code) => ({ content: code })],
  [/Use get_order to look up the order on shelf (\w)\.$/, (_, code) => call(code)],
  [/Describe a \w+ in the year \d+ in (\d\d?) sentences\.$/, (count) => prose(Number(count))],
]

function prose(sentences: number): ModelTurn {
  const lines = Array.from({ length: sentences }, (_, at) => `On day ${at + 1} it was busy.`)
  return { content: lines.join(' ') }
}

export const play: Player = ({ messages }) => {
  const asked = messages.findLast(({ role }) => role === 'user')?.content
  const ending = typeof asked === 'string' ? asked.slice(-100) : ''
  for (const [pattern, answer] of ANSWERS) {
    const value = pattern.exec(ending)?.[1]
    if (!value) continue
    if (messages.at(-1)?.role === 'tool') return { content: 'That order is packed.' }
    const fact = new RegExp(`Shelf ${value} holds order (\\d+)`).exec(String(messages[0]?.content))
    return answer(value, fact?.[1] ?? '')
  }
  return undefined
}
