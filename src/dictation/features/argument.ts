import { isDeepStrictEqual } from 'node:util'
import { firstOfEach } from '../../group-by.ts'
import { mergeDeep, valueAt } from '../../json.ts'
import type { Body } from '../../shrink/paths.ts'
import type { Argument, Feature } from '../sample.ts'

export const STRING = { type: 'string' }
export const INTEGER = { type: 'integer' }

export function objectOf(properties: Body): Body {
  return { type: 'object', properties, required: Object.keys(properties) }
}

export function arrayOf(items: unknown): Body {
  return { type: 'array', items }
}

interface More extends Pick<Argument, 'name' | 'optional'>, Pick<Feature, 'simpler' | 'slots'> {
  /** Keywords that it needs at the top of the tool's schema, such as `$defs`. */
  root?: Body
}

/** One parameter of the tool, and the value that is dictated for it. */
export function argument(title: string, schema: unknown, value: unknown, more: More = {}): Feature {
  const { name, optional, root = {}, simpler, slots } = more
  return {
    title,
    simpler,
    slots,
    forceable: true,
    plainlyTyped:
      isDeepStrictEqual(schema, schemaOf(value)) && !JSON.stringify(schema).includes('"anyOf"'),
    apply(draft) {
      draft.args.push({ name, optional, schema, value })
      draft.tool.parameters = mergeDeep(draft.tool.parameters, root)
    },
  }
}

/** The schema that a client would write for a value, with nothing to spare. */
export function schemaOf(value: unknown): Body {
  if (Array.isArray(value)) {
    const kinds = firstOfEach(value.map(schemaOf), (each) => JSON.stringify(each))
    return arrayOf(kinds.length > 1 ? { anyOf: kinds } : (kinds[0] ?? STRING))
  }
  if (value === null) return { anyOf: [INTEGER, { type: 'null' }] }
  if (typeof value !== 'object')
    return Number.isSafeInteger(value) ? INTEGER : { type: typeof value }
  const entries = Object.entries(value).map(([name, each]) => [name, schemaOf(each)])
  return objectOf(Object.fromEntries(entries))
}

export const LOOKALIKE = 'a string argument that looks like another type'

/** A string argument that the shrinker may cut down to the characters that matter. */
export function stringArgument(
  value: string,
  title = value ? 'a string argument' : 'an empty string argument',
): Feature {
  const replace = (other: string, holding: string): Feature =>
    stringArgument(other, `a string argument ${holding}`.trim())
  return { ...argument(title, STRING, value), string: { value, replace } }
}

/** The same string one level down, where some parsers read by other rules. */
export function nestedString(value: string, title = 'a string inside an object or array'): Feature {
  const nested = { list: [value], text: value }
  const replace = (other: string, holding: string): Feature =>
    nestedString(other, `a string inside an object or array ${holding}`.trim())
  const simpler = [PLAIN.object, stringArgument(value, LOOKALIKE)]
  return { ...argument(title, schemaOf(nested), nested, { simpler }), string: { value, replace } }
}

const SCALAR = 'a number or boolean argument'
const STRUCTURE = 'an object or array argument'

export const PLAIN_VALUES = {
  integer: 42,
  object: { city: 'Oslo', floor: 3 },
  boolean: true,
  array: ['red', 'blue'],
  digits: '10115',
  number: 2.5,
}
export type PlainKind = keyof typeof PLAIN_VALUES

function plain(title: string, kind: PlainKind, ...simpler: Feature[]): Feature {
  return argument(title, schemaOf(PLAIN_VALUES[kind]), PLAIN_VALUES[kind], { simpler })
}

const integer = plain(SCALAR, 'integer')
const object = plain(STRUCTURE, 'object')

/** The plainest argument of each type. A trigger that one of these shows needs nothing more. */
export const PLAIN: Record<PlainKind, Feature> = {
  integer,
  object,
  boolean: plain('a boolean argument', 'boolean', integer),
  array: plain('an array argument', 'array', object),
  number: plain('a decimal argument', 'number', integer),
  digits: stringArgument(PLAIN_VALUES.digits, LOOKALIKE),
}

const DIGITS_OR_NUMBER = argument(
  'a string of digits in an array of mixed types',
  schemaOf(['7', 7]),
  ['7', 7],
  { simpler: [PLAIN.array] },
)

/** The plainest arguments of a value's shape. */
export function plainShapesOf(value: unknown): Feature[] {
  const kind = plainKindOf(value)
  const isMixed = valueAt(schemaOf(value), 'items', 'anyOf') !== undefined
  return [...(kind ? [PLAIN[kind]] : []), ...(isMixed ? [DIGITS_OR_NUMBER] : [])]
}

function plainKindOf(value: unknown): PlainKind | undefined {
  if (Array.isArray(value)) return 'array'
  if (typeof value === 'number') return Number.isInteger(value) ? 'integer' : 'number'
  if (typeof value === 'boolean') return 'boolean'
  return typeof value === 'object' && value !== null ? 'object' : undefined
}

/** A value under its plain schema. */
export function valueArgument(title: string, value: unknown): Feature {
  return argument(title, schemaOf(value), value, { simpler: plainShapesOf(value) })
}

/** A value that stood under some other schema, under its plain one and by its usual name. */
export function plainArgument(value: unknown): Feature {
  if (typeof value === 'string') return stringArgument(value, value ? LOOKALIKE : undefined)
  if (value === null) return valueArgument('a null argument', value)
  if (!value) return valueArgument('an argument that is zero or false', value)
  const isEmpty = typeof value === 'object' && Object.keys(value).length === 0
  return valueArgument(
    isEmpty ? 'an empty array or object argument' : 'an argument with this value',
    value,
  )
}
