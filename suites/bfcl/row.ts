import { z } from 'zod'
import type { ChatRequest, Message } from '../../src/client/types.ts'
import { SCENARIO_ID } from '../../src/run/case-id.ts'
import type { LiteralKind } from './literals.ts'

/** For each of BFCL's types: the kind of value that it takes, and its name in JSON Schema. */
export const TYPES = {
  string: ['string', 'string'],
  any: ['string', 'string'],
  integer: ['integer', 'integer'],
  float: ['float', 'number'],
  boolean: ['boolean', 'boolean'],
  array: ['list', 'array'],
  tuple: ['list', 'array'],
  dict: ['dict', 'object'],
} as const satisfies Record<string, [LiteralKind, string]>

export interface Parameter {
  type: keyof typeof TYPES
  items?: Parameter
  properties?: Record<string, Parameter>
  required?: unknown
}

const parameterSchema: z.ZodType<Parameter> = z.lazy(() =>
  z.looseObject({
    type: z.enum(Object.keys(TYPES) as Parameter['type'][]),
    items: parameterSchema.optional(),
    properties: z.record(z.string(), parameterSchema).optional(),
  }),
)

const functionSchema = z.object({
  // OpenAI-style APIs take no dot in a name.
  name: z.string().min(1).transform(wireName),
  description: z
    .string()
    .nullish()
    .transform((text) => text ?? ''),
  parameters: z.looseObject({
    type: z.literal('dict'),
    properties: z.record(z.string(), parameterSchema),
    required: z.array(z.string()).optional(),
  }),
})

const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant']),
  content: z.string(),
})

export const questionSchema = z.object({
  id: z.string().regex(SCENARIO_ID, 'expected letters, digits, _ and - only'),
  question: z.tuple([z.array(messageSchema).min(1)]),
  function: z.array(functionSchema),
})

export const answerSchema = z.object({
  id: z.string(),
  ground_truth: z
    .array(
      z
        .record(z.string(), z.record(z.string(), z.array(z.unknown())))
        .refine((call) => Object.keys(call).length === 1, 'expected one function a call'),
    )
    .min(1),
})

export type FunctionDoc = z.infer<typeof functionSchema>

export interface ExpectedCall {
  function: FunctionDoc
  /** By parameter. An empty string among them means that it may be left out. */
  accepted: Record<string, unknown[]>
}

export interface BfclRow {
  id: string
  category: string
  messages: Message[]
  functions: FunctionDoc[]
  expected: ExpectedCall[] | 'no call' | 'any call'
}

export function wireName(name: string): string {
  return name.replaceAll('.', '_')
}

export function requestOf({ messages, functions }: BfclRow): ChatRequest {
  const tools = functions.map((doc) => ({ ...doc, parameters: toJsonSchema(doc.parameters) }))
  return { messages, tools }
}

function toJsonSchema(parameter: Parameter): Record<string, unknown> {
  const { type, items, properties } = parameter
  const converted = Object.entries(properties ?? {}).map(([key, inner]) => [
    key,
    toJsonSchema(inner),
  ])
  return {
    ...parameter,
    type: TYPES[type][1],
    ...(items && { items: toJsonSchema(items) }),
    ...(properties && { properties: Object.fromEntries(converted) }),
  }
}
