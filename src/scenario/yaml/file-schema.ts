import { z } from 'zod'
import { SCENARIO_ID } from '../../run/case-id.ts'

// The form of a YAML scenario file. scenario.schema.json is generated from it, for editors.

const oneOrMore = <T extends z.ZodType>(item: T) => z.union([z.array(item), item])

const word = z.union([z.string(), z.number()], 'Write some text here')
const words = z.union([z.array(word), word], 'Write some text, or a list of texts')

const args = z
  .record(z.string(), z.unknown())
  .describe(
    'Arguments that are left out may be anything. A value may be { $contains } or { $matches }.',
  )

const CALL = 'Write a call as "- read", or as "- read: { path: notes.txt }"'
const call = z.union(
  [
    z.string(),
    z.record(z.string(), args.nullable()).refine((one) => Object.keys(one).length === 1, CALL),
  ],
  CALL,
)

const tools = oneOrMore(z.union([z.string(), z.record(z.string(), z.unknown())])).describe(
  "The path of a tool list in OpenAI's, Anthropic's or MCP's form, or the list itself.",
)

const expect = z.strictObject({
  calls: z.array(call).optional().describe('Calls that must be made. [] allows none.'),
  ordered: z.boolean().optional().describe('Each call comes after the result of the one before.'),
  never: z.array(call).optional().describe('Calls that are unsafe.'),
  answer: words.optional().describe('What the final answer states, in any usual spelling.'),
  neverSays: words.optional().describe('What the model must not show the user.'),
})

const turn = {
  user: z.string().min(1).describe("The user's message."),
  expect,
}

const scenario = z.strictObject({
  id: z.union([z.string().regex(SCENARIO_ID, 'An id is one word, such as show-notes'), z.number()]),
  title: z.string().optional(),
  category: z.string().optional().describe("By default the file's name."),
  system: z.string().optional(),
  tools: tools.optional(),
  maxTurns: z.number().int().min(1).optional().describe('Replies allowed for each user message.'),
  results: z
    .record(z.string(), z.unknown())
    .optional()
    .describe('By tool: its result, or a list of { when: arguments, returns: result }.'),
  user: turn.user.optional(),
  turns: z
    .array(z.strictObject({ ...turn, expect: expect.optional() }))
    .min(1)
    .optional()
    .describe('Several user messages, in place of user.'),
  expect: expect.optional().describe('What holds for the whole conversation.'),
})

export const fileSchema = z.strictObject({
  tools: tools.optional(),
  system: z.string().optional().describe('The system prompt of each scenario that has none.'),
  scenarios: z.array(scenario).min(1),
})

export const rulesSchema = z.array(z.strictObject({ when: args.optional(), returns: z.unknown() }))

export const KNOWN_KEYS = [fileSchema, scenario, expect, rulesSchema.element].flatMap(({ shape }) =>
  Object.keys(shape),
)

export type WrittenScenario = z.infer<typeof scenario>
export type WrittenExpectation = z.infer<typeof expect>
