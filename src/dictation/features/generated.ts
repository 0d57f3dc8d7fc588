import fc from 'fast-check'
import type { Feature } from '../sample.ts'
import { argument, nestedString, plainShapesOf, schemaOf, stringArgument } from './argument.ts'
import { kindsOf, SPELLINGS, spell } from './spellings.ts'
import { DELIMITERS, ESCAPES, LOOKALIKES, SPACING } from './strings.ts'

const pick = <Item>(items: readonly Item[]): fc.Arbitrary<Item> => fc.constantFrom(...items)

/** No lone surrogate or U+FFFD, which no server has to pass on. */
const character = fc
  .string({ unit: 'grapheme', minLength: 1, maxLength: 1 })
  .filter((text) => !text.includes('\uFFFD'))

const fragment = fc.oneof(
  pick([...LOOKALIKES, ...SPACING, ...ESCAPES]),
  fc.string({ unit: pick([...'{}[]()<>"\'\\/,:;=|&%$#*` \n\ta1']), minLength: 1, maxLength: 6 }),
  character,
)
const joined = (piece: fc.Arbitrary<string>): fc.Arbitrary<string> =>
  fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''))

/** Negative zero has no JSON of its own. */
const number = fc
  .oneof(fc.maxSafeInteger(), fc.double({ noNaN: true, min: -1e9, max: 1e9 }))
  .map((value) => value || 0)

const { structure } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    number,
    fc.boolean(),
    fc.constant(null),
    fragment,
    tie('structure'),
  ),
  structure: fc.oneof(
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(pick(['id', 'type', 'a b', 'items', 'name']), tie('value'), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
  ),
}))

/** A value that shrinks into whichever of its own parts is the trigger. */
function ofValue(value: unknown): Feature {
  if (typeof value === 'string') return stringArgument(value)
  const inner = typeof value === 'object' ? Object.values(value ?? {}) : []
  const simpler = [
    ...plainShapesOf(value),
    ...inner.map(ofValue),
    ...inner.flatMap((each) => (typeof each === 'string' ? nestedString(each) : [])),
  ]
  const type = Array.isArray(value) ? 'array' : typeof value
  const title = value === null ? 'a null argument' : `a generated ${type} argument`
  return argument(title, schemaOf(value), value, { simpler })
}

/** Arguments that no list holds: mixed fragments, any numbers, nested values, any spelling. */
export const GENERATED: fc.Arbitrary<Feature> = fc.oneof(
  joined(fragment).map(ofValue),
  joined(fragment).map((value) => nestedString(value)),
  number.map(ofValue),
  structure.map(ofValue),
  pick(SPELLINGS).chain((spelling) => pick(kindsOf(spelling)).map((kind) => spell(spelling, kind))),
)

export const GENERATED_MARKUP: fc.Arbitrary<Feature> = joined(
  fc.oneof(pick(DELIMITERS.flat()), pick(['\n', ' ', '"', 'x'])),
).map(ofValue)
