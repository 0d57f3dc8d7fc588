import { z } from 'zod'
import { writeCall } from '../../../src/dictation/compare-calls.ts'
import { featuresOfCall } from '../../../src/dictation/features/of-call.ts'
import { defineTool, type Tool } from '../../../src/scenario/tool.ts'
import { ask, callOf, expectCalls } from '../ask.ts'
import type { ProtocolProbe } from '../probe.ts'
import { LONG_FILE, writeFile } from './tools.ts'

export function dictation({ name }: Tool, args: object): string {
  return `Call ${name} with exactly these arguments, character for character:\n${JSON.stringify(args)}`
}

function exact(id: string, what: string, tool: Tool, args: Record<string, unknown>): ProtocolProbe {
  const prompt = dictation(tool, args)
  const calls = [callOf(tool, args)]
  return {
    id,
    prompt,
    title: `passes ${what} exactly`,
    get shapes() {
      return [{ task: 'call' as const, features: featuresOfCall(tool.spec(), args) }]
    },
    replyTokens: Math.ceil(JSON.stringify(calls).length / 4),
    play: () => ({ calls: calls.map(writeCall) }),
    async run(send) {
      return expectCalls(await ask(send, prompt, [tool]), calls)
    },
  }
}

function saving(shape: z.ZodRawShape): Tool {
  return defineTool({ name: 'save', description: 'Saves values.', parameters: z.object(shape) })
}

const text = saving({ text: z.string() })
const place = z.object({ city: z.string(), floor: z.int() })

export const ARGUMENT_PROBES: ProtocolProbe[] = [
  exact('whitespace', 'leading and trailing whitespace', text, { text: '    return total \n' }),
  exact('newlines', 'newlines and tabs', text, { text: 'first\nsecond\n\n\tthird' }),
  exact('quotes', 'quotes', text, { text: 'She said "it\'s fine" and left.' }),
  exact('backslashes', 'backslashes', text, { text: 'C:\\new\\table.txt' }),
  exact('unicode', 'CJK and emoji', text, { text: '東京 café 🎉' }),
  exact('decimals', 'decimals', saving({ price: z.number(), change: z.number(), count: z.int() }), {
    price: 108.2,
    change: -0.05,
    count: 42,
  }),
  exact('booleans', 'booleans', saving({ open: z.boolean(), paid: z.boolean() }), {
    open: true,
    paid: false,
  }),
  exact('null', 'null', saving({ limit: z.int().nullable(), offset: z.int().nullable() }), {
    limit: null,
    offset: 5,
  }),
  exact(
    'strings',
    'strings that look like other types',
    saving({ zip: z.string(), word: z.string() }),
    {
      zip: '10115',
      word: 'true',
    },
  ),
  exact('nested', 'nested objects', saving({ order: z.object({ id: z.string(), place }) }), {
    order: { id: 'A7', place: { city: 'Oslo', floor: 3 } },
  }),
  exact('arrays', 'arrays', saving({ tags: z.array(z.string()), places: z.array(place) }), {
    tags: ['red', 'blue'],
    places: [{ city: 'Lima', floor: 2 }],
  }),
  exact('any-of', 'an object under anyOf', saving({ place: z.union([place, z.null()]) }), {
    place: { city: 'Cairo', floor: 9 },
  }),
  exact(
    'no-arguments',
    'a call with no arguments',
    defineTool({ name: 'get_time', description: 'Gives the time.', parameters: z.object({}) }),
    {},
  ),
  exact('long-file', 'a long file body', writeFile, LONG_FILE),
]
