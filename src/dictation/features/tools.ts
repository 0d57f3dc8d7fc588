import type { ToolSpec } from '../../client/types.ts'
import { isRecord, listAt, valueAt } from '../../json.ts'
import type { Body } from '../../shrink/paths.ts'
import type { Draft, Feature } from '../sample.ts'
import { INTEGER, objectOf, PLAIN, STRING } from './argument.ts'

/** Changes the dictated tool as it stands in the body. `key` is where its API keeps the schema. */
export function editTool(draft: Draft, change: (tool: Body, key: string) => void): void {
  draft.offered = true
  draft.edits.push((body) => {
    const tool = listAt(body, 'tools')
      .map((entry) => valueAt(entry, 'function') ?? entry)
      .find((each) => valueAt(each, 'name') === draft.tool.name)
    if (isRecord(tool)) change(tool, draft.api === 'messages' ? 'input_schema' : 'parameters')
  })
}

function root(what: string, change: (schema: Body) => Body): Feature {
  return {
    title: `a tool whose schema ${what}`,
    slots: ['root'],
    forceable: true,
    apply: (draft) =>
      editTool(draft, (tool, key) => Object.assign(tool, { [key]: change(tool[key] as Body) })),
  }
}

export function otherTool(name: string, properties: Body = { text: STRING }): ToolSpec {
  return { name, description: 'Other.', parameters: objectOf(properties) }
}

function among(title: string, others: (draft: Draft) => ToolSpec[]): Feature {
  return {
    title,
    slots: ['others', 'tool name'],
    forceable: true,
    apply(draft) {
      draft.offered = true
      draft.otherTools.push(...others(draft))
    },
  }
}

/** Shapes of the tool list that leave the call as it is, so they can ride on any arguments. */
export const TOOL_SHAPES: Feature[] = [
  root('names its draft', (schema) => ({
    $schema: 'http://json-schema.org/draft-07/schema#',
    ...schema,
  })),
  root('has a title and an $id', (schema) => ({
    ...schema,
    title: 'SaveArguments',
    $id: 'urn:example:save',
  })),
  root('forbids other properties', (schema) => ({ ...schema, additionalProperties: false })),
  root('allows other properties', (schema) => ({ ...schema, additionalProperties: true })),
  root('has no "required"', (schema) => ({ ...schema, required: undefined })),
  root('has an empty "required"', (schema) => ({ ...schema, required: [] })),
  {
    title: 'a tool without a description',
    slots: ['root'],
    forceable: true,
    apply: (draft) => editTool(draft, (tool) => delete tool.description),
  },
]

export const SIMILAR_NAMES: Feature[] = [
  among('a tool whose name begins or extends that of another', () =>
    ['sav', 'save_all'].map((name) => otherTool(name)),
  ),
  among('a tool whose name differs from another in case', () => [otherTool('Save')]),
]

function alone(title: string, apply: Feature['apply'], more: Partial<Feature> = {}): Feature {
  return { title, tasks: ['call'], slots: ['calls'], forceable: true, apply, ...more }
}

export const NO_ARGUMENTS = alone('a call with no arguments', (draft) => {
  draft.takesNothing = true
})

function bare(title: string, schema: Body | undefined): Feature {
  const apply: Feature['apply'] = (draft) => {
    draft.takesNothing = true
    editTool(draft, (tool, key) => Object.assign(tool, { [key]: schema }))
  }
  return alone(title, apply, { simpler: [NO_ARGUMENTS], ...(!schema?.type && { apis: ['chat'] }) })
}

function also(draft: Draft, name: string, args: Body, properties?: Body): void {
  if (!draft.otherTools.some((tool) => tool.name === name))
    draft.otherTools.push(otherTool(name, properties))
  draft.otherCalls.push({ name, args })
}

export const TWO_CALLS = alone('two calls in one reply', (draft) =>
  also(draft, 'note', { text: draft.word() }),
)

function parallel(title: string, apply: Feature['apply'], ...simpler: Feature[]): Feature {
  return alone(title, apply, { simpler: [TWO_CALLS, ...simpler] })
}

function repeated(title: string, ...values: string[]): Feature {
  return parallel(title, (draft) => {
    for (const text of values) also(draft, 'note', { text })
  })
}

export const PREAMBLE: Feature = {
  title: 'text before a call',
  slots: ['preamble'],
  forceable: true,
  tasks: ['call'],
  apply(draft) {
    draft.preamble = `Saving the ${draft.word()} now.`
  },
}

export const PARALLEL_SHAPES: Feature[] = [
  repeated('several calls to one tool', 'blue', 'green', 'grey', 'pink'),
  repeated('two equal calls', 'red', 'red'),
  parallel(
    'a call with no arguments among others',
    (draft) => {
      also(draft, 'ping', {}, {})
      also(draft, 'note', { text: draft.word() })
    },
    NO_ARGUMENTS,
  ),
  parallel(
    'two tools that give one parameter different types',
    (draft) => {
      draft.args.push({ name: 'key', schema: STRING, value: '12' })
      also(draft, 'note', { key: 12 }, { key: INTEGER })
    },
    PLAIN.digits,
    PLAIN.integer,
  ),
]

export const BRIEF_SHAPES = [NO_ARGUMENTS, ...PARALLEL_SHAPES.slice(0, 1)]

/** Shapes of a reply, each of which needs a request to itself. */
export const CALL_SHAPES: Feature[] = [
  NO_ARGUMENTS,
  bare('a tool without "parameters"', undefined),
  bare('a tool whose schema is empty', {}),
  bare('a tool whose schema has no "properties"', { type: 'object' }),
  ...PARALLEL_SHAPES,
  root('is itself a $ref', ({ $defs, ...schema }) => ({
    type: 'object',
    $ref: '#/$defs/Root',
    $defs: { ...($defs as Body), Root: schema },
  })),
  among('a tool among forty', (draft) =>
    Array.from({ length: 40 }, () => otherTool(`get_${draft.word()}`, {})),
  ),
]
