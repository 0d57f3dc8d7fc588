import type { Body } from '../../shrink/paths.ts'
import type { Feature } from '../sample.ts'
import {
  argument,
  arrayOf,
  objectOf,
  PLAIN,
  PLAIN_VALUES,
  type PlainKind,
  STRING,
  schemaOf,
} from './argument.ts'
import { NULL } from './values.ts'

/** Another way to write a schema. `name` is free for a definition. */
interface Spelling {
  title: string
  write(
    plain: Body,
    name: string,
    value: unknown,
  ): { schema: unknown; root?: Body; value?: unknown }
  /** The spelling that this one builds on. */
  base?: Spelling
  /** Real clients write it all the time, so the default run tries it with every type. */
  common?: true
  /** It does not say that digits are a string, so a parser may fairly take them for a number. */
  untyped?: true
}

const NOTHING = { type: 'null' }
const pointer = (name: string): Body => ({ $ref: `#/$defs/${name}` })

const ref: Spelling = {
  title: 'a $ref',
  common: true,
  write: (plain, name) => ({ schema: pointer(name), root: { $defs: { [name]: plain } } }),
}

function aroundRef(
  title: string,
  wrap: (inner: Body) => Body,
  value?: (inner: unknown) => unknown,
): Spelling {
  return {
    title,
    base: ref,
    write: (plain, name, inner) => ({
      ...ref.write(plain, name, inner),
      schema: wrap(pointer(name)),
      value: value?.(inner),
    }),
  }
}

function inline(
  title: string,
  wrap: (plain: Body, value: unknown) => unknown,
  more = {},
): Spelling {
  return { title, write: (plain, _, value) => ({ schema: wrap(plain, value) }), ...more }
}

const anyOf = inline('an anyOf', (plain) => ({ anyOf: [plain, NOTHING] }), { common: true })
const typeList = inline('a list of types', (plain) => ({ ...plain, type: [plain.type, 'null'] }), {
  common: true,
})
const noType = inline('without a type', () => ({ description: 'Any value.' }), { untyped: true })

const oneOf = inline('a oneOf', (plain) => ({ oneOf: [plain, NOTHING] }), { common: true })
const allOf = inline('an allOf', (plain) => ({ allOf: [plain] }), { common: true })
const bareEnum = inline('an enum without a type', (_, value) => ({ enum: [value, 'other'] }), {
  common: true,
})
const nullable = inline('marked "nullable"', (plain) => ({ ...plain, nullable: true }))

export const SPELLINGS: Spelling[] = [
  ref,
  {
    title: 'a $ref into "definitions"',
    base: ref,
    write: (plain, name) => ({
      schema: { $ref: `#/definitions/${name}` },
      root: { definitions: { [name]: plain } },
    }),
  },
  {
    title: 'a $ref to a $ref',
    base: ref,
    write: (plain, name) => ({
      schema: pointer(`${name}Alias`),
      root: { $defs: { [`${name}Alias`]: pointer(name), [name]: plain } },
    }),
  },
  aroundRef('a $ref with a description', (inner) => ({ ...inner, description: 'A value.' })),
  aroundRef('a $ref in an allOf', (inner) => ({ allOf: [inner] })),
  aroundRef('a $ref in an anyOf', (inner) => ({ anyOf: [inner, NOTHING], default: null })),
  aroundRef('an array of a $ref', arrayOf, (inner) => [inner]),
  aroundRef(
    'an object that holds a $ref',
    (inner) => objectOf({ inner }),
    (inner) => ({ inner }),
  ),
  anyOf,
  inline('an anyOf with null first', (plain) => ({ anyOf: [NOTHING, plain] }), { base: anyOf }),
  inline('an anyOf within an anyOf', (plain) => ({ anyOf: [{ anyOf: [plain] }, NOTHING] }), {
    base: anyOf,
  }),
  oneOf,
  allOf,
  typeList,
  inline('a list of types with null first', (plain) => ({ ...plain, type: ['null', plain.type] }), {
    base: typeList,
  }),
  inline('a list of one type', (plain) => ({ ...plain, type: [plain.type] }), { base: typeList }),
  nullable,
  bareEnum,
  inline('a const', (_, value) => ({ const: value })),
  noType,
  inline('empty', () => ({}), { base: noType, untyped: true }),
  inline('the boolean true', () => true, { base: noType, untyped: true }),
]

export function spell(spelling: Spelling, kind: PlainKind): Feature {
  const plain = PLAIN_VALUES[kind]
  const name = `${kind[0]?.toUpperCase()}${kind.slice(1)}`
  const { schema, root, value } = spelling.write(schemaOf(plain), name, plain)
  return argument(`a parameter whose schema is ${spelling.title}`, schema, value ?? plain, {
    root,
    simpler: [
      PLAIN[kind],
      ...(spelling.base ? [spell(spelling.base, kind), ...spellingsIn(schema)] : []),
    ],
  })
}

export const UNTYPED_NUMBER = spell(noType, 'integer')

const MARKS: [RegExp, Spelling][] = [
  [/"\$ref"/, ref],
  [/"anyOf"/, anyOf],
  [/"oneOf"/, oneOf],
  [/"allOf"/, allOf],
  [/"type":\[/, typeList],
  [/"nullable"/, nullable],
  [/^\{"enum"/, bareEnum],
]

/** The plain spellings that a schema makes use of, any of which may be the real trigger. */
export function spellingsIn(schema: unknown): Feature[] {
  const used = MARKS.filter(([mark]) => mark.test(JSON.stringify(schema)))
  return used.flatMap(([, spelling]) => [spell(spelling, 'integer'), spell(spelling, 'object')])
}

export function kindsOf({ untyped }: Spelling): PlainKind[] {
  return (Object.keys(PLAIN) as PlainKind[]).filter((kind) => !untyped || kind !== 'digits')
}

const OR_NULL = [{ anyOf: [STRING, NOTHING] }, { type: ['string', 'null'] }]

export const SPELLED: Feature[] = [
  ...SPELLINGS.flatMap((spelling) =>
    kindsOf(spelling)
      .slice(0, spelling.common ? 5 : 2)
      .map((kind) => spell(spelling, kind)),
  ),
  ...[...OR_NULL, { ...STRING, nullable: true }].map((schema) =>
    argument('null for a string that may be null', schema, null, {
      simpler: [NULL, ...spellingsIn(schema)],
    }),
  ),
]
