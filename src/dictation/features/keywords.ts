import type { Body } from '../../shrink/paths.ts'
import type { Feature } from '../sample.ts'
import {
  argument,
  arrayOf,
  INTEGER,
  objectOf,
  PLAIN,
  plainArgument,
  STRING,
  schemaOf,
} from './argument.ts'
import { spellingsIn } from './spellings.ts'

function shaped(what: string, schema: unknown, value: unknown, root?: Body): Feature {
  return argument(`a parameter with ${what}`, schema, value, {
    root,
    simpler: [plainArgument(value), ...spellingsIn(schema)],
  })
}

/** Keywords on top of the value's plain schema. */
function having(keywords: Body, value: unknown, what?: string): Feature {
  const names = Object.keys(keywords).map((keyword) => `"${keyword}"`)
  return shaped(what ?? names.join(' and '), { ...schemaOf(value), ...keywords }, value)
}

function optional(what: string, keywords: Body, value?: unknown): Feature {
  return argument(`an optional parameter ${what}`, { ...INTEGER, ...keywords }, value, {
    optional: true,
    simpler: value === undefined ? [] : [PLAIN.integer],
  })
}

const variant = (kind: string, more: Body): Body => objectOf({ kind: { const: kind }, ...more })
const TREE = { $ref: '#/$defs/Tree' }

/** What Pydantic, zod, OpenAPI and MCP servers put into a tool's schema. */
export const KEYWORDS: Feature[] = [
  having({ enum: ['auto', 'none', 'null'] }, 'none'),
  having({ enum: ['1', '2'] }, '2'),
  having({ enum: [1, 2, 3] }, 2),
  having({ enum: ['a "b"', 'c\\d', 'é f'] }, 'a "b"', 'an enum of awkward strings'),
  having({ const: 'fixed' }, 'fixed'),
  having({ default: 10 }, 25),
  having({ default: true }, false),
  having({ title: 'Label', examples: ['blue'] }, 'red'),
  having(
    { description: 'Say "x" or <y>.\nUse {{z}}, \\d and é.' },
    'red',
    'an awkward description',
  ),
  having(
    { deprecated: true, readOnly: false, $comment: 'old', 'x-order': 1 },
    'red',
    'annotations',
  ),
  having({ format: 'date-time' }, '2031-05-06T07:08:09+02:00'),
  having({ format: 'uri' }, 'https://a.example/b'),
  having({ format: 'uuid' }, '123e4567-e89b-42d3-a456-426614174000'),
  having({ format: 'int64' }, 77),
  having({ pattern: '^[a-z]+-[0-9]{2}$' }, 'ab-12'),
  having({ pattern: '^\\w+\\s\\d+$' }, 'ab 12', 'a pattern with \\d or \\w'),
  having({ pattern: '[a-z]+' }, 'red', 'a pattern without anchors'),
  having({ pattern: '^(?!x)(?:[a-z]+?)$' }, 'red', 'a pattern with a lookahead'),
  having({ minLength: 1, maxLength: 20 }, 'red'),
  having({ maxLength: 100_000 }, 'red', 'a large "maxLength"'),
  having({ contentEncoding: 'base64' }, 'aGk+Pz8/Pw=='),
  having({ minimum: -9007199254740991, maximum: 9007199254740991 }, 12),
  having({ exclusiveMinimum: 0, exclusiveMaximum: 1 }, 0.5),
  having({ multipleOf: 5 }, 15),
  having({ minItems: 1, maxItems: 5 }, ['red']),
  having({ uniqueItems: true, contains: { const: 2 } }, [1, 2]),
  having({ additionalProperties: false }, { id: 1 }),
  having({ minProperties: 1, dependentRequired: { id: [] } }, { id: 1 }),
  having({ not: { const: 'blue' } }, 'red'),
  having(JSON.parse('{"if":{"minimum":5},"then":{"maximum":9},"else":{"const":0}}'), 7),
  shaped('"prefixItems"', { type: 'array', prefixItems: [STRING, INTEGER] }, ['7', 7]),
  shaped('a list under "items"', arrayOf([STRING, INTEGER]), ['7', 7]),
  shaped('an array that has no "items"', { type: 'array' }, [1, 'b']),
  shaped('an array of an enum', arrayOf({ ...STRING, enum: ['a', 'b'] }), ['b', 'a']),
  shaped('an object that has no "properties"', { type: 'object' }, { any: 1 }),
  shaped('"properties" and no type', { properties: { id: INTEGER } }, { id: 1 }),
  ...[true, INTEGER].map((additionalProperties) =>
    shaped('open "additionalProperties"', { type: 'object', additionalProperties }, { any: 1 }),
  ),
  shaped(
    '"propertyNames"',
    { type: 'object', propertyNames: STRING, additionalProperties: {} },
    { any: 1 },
  ),
  shaped(
    '"patternProperties"',
    { type: 'object', patternProperties: { '^x': INTEGER } },
    { x1: 1 },
  ),
  shaped('a union of string and array', { anyOf: [STRING, arrayOf(STRING)] }, ['a', 'b']),
  shaped('a union of number and string', { type: ['integer', 'string'] }, 'auto'),
  shaped('a union of constants', { anyOf: [{ const: 1 }, { const: 2 }] }, 2),
  shaped(
    'a discriminated union',
    {
      oneOf: [variant('a', { n: STRING }), variant('b', { n: INTEGER })],
      discriminator: { propertyName: 'kind' },
    },
    { kind: 'b', n: 4 },
  ),
  shaped(
    'an allOf of two objects',
    { allOf: [objectOf({ a: INTEGER }), objectOf({ b: STRING })] },
    { a: 1, b: '2' },
  ),
  shaped(
    'a recursive $ref',
    TREE,
    { kids: [{ kids: [] }] },
    { $defs: { Tree: objectOf({ kids: arrayOf(TREE) }) } },
  ),
  optional('that is given', {}, 5),
  optional('that is left out', {}),
  optional('with a default, left out', { default: 10 }),
]

function described(what: string, schemaFor: (part: string) => [Body, unknown, Body?]): Feature {
  return {
    title: what,
    apply(draft) {
      const [schema, value, root] = schemaFor(draft.part(what))
      argument(what, schema, value, { root }).apply(draft)
    },
  }
}

const noted = (description: string): Body => ({ ...STRING, description })

export const TOOL_DESCRIPTION: Feature = {
  title: "a tool's description",
  apply(draft) {
    draft.offered = true
    draft.tool.description += ` ${draft.part("the tool's description")}`
  },
}

/** Places in a schema that a template or a proxy may leave out of the prompt. */
export const DESCRIPTIONS: Feature[] = [
  TOOL_DESCRIPTION,
  described("a parameter's description", (part) => [noted(part), 'red']),
  described('the values of an enum', (part) => [{ ...STRING, enum: ['red', part] }, 'red']),
  described('the schema of a nested property', (part) => [
    objectOf({ a: noted(part) }),
    { a: 'red' },
  ]),
  described("the schema of an array's objects", (part) => [
    arrayOf(objectOf({ a: noted(part) })),
    [],
  ]),
  described('a branch of an anyOf', (part) => [
    { anyOf: [objectOf({ a: noted(part) }), STRING] },
    'red',
  ]),
  described('a schema under $defs', (part) => [
    { $ref: '#/$defs/Noted' },
    'red',
    { $defs: { Noted: noted(part) } },
  ]),
]
