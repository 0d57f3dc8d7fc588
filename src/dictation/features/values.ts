import type { Feature } from '../sample.ts'
import {
  argument,
  arrayOf,
  INTEGER,
  LOOKALIKE,
  nestedString,
  PLAIN,
  plainArgument,
  plainShapesOf,
  STRING,
  stringArgument,
  valueArgument,
} from './argument.ts'
import { DELIMITERS, ESCAPES, LOOKALIKES, longText, SPACING } from './strings.ts'

export const MARKUP: Feature[] = DELIMITERS.map((marks) =>
  stringArgument(`see ${marks.join(' and ')} here`),
)

export const LONG_VALUE = stringArgument(longText(4200))

export const JSON_MARKS: Feature[] = [
  ...['a } b', 'a { b ] c', 'say "hi" \\', 'é 🎉\n'].map((value) => stringArgument(value)),
  PLAIN.object,
]

function values(title: string, ...all: unknown[]): Feature[] {
  return all.map((value) => valueArgument(title, value))
}

export const NULL = plainArgument(null)

export const VALUES: Feature[] = [
  ...Object.values(PLAIN),
  ...LOOKALIKES.map((value) => stringArgument(value, LOOKALIKE)),
  ...[...SPACING, ...ESCAPES].map((value) => stringArgument(value)),
  ...['true', '42', ' padded ', 'a, b: "c" } ] \\ d\ne', "it's None é🎉", ''].map((value) =>
    nestedString(value),
  ),
  NULL,
  ...[0, false, [], {}].map(plainArgument),
  ...values('a negative number', -17, -0.05),
  ...values('a decimal with many digits', 108.2, 0.30000000000000004, 1234567.891),
  ...values('a number with an exponent', 1e-7, 6.02e23),
  ...values('a large integer', 2147483648, 9007199254740991),
  argument('a large integer', INTEGER, 1234567890123456800, { simpler: [PLAIN.integer] }),
  argument('a whole number where the type is "number"', { type: 'number' }, 3, {
    simpler: [PLAIN.integer],
  }),
  ...values('an empty array or object inside an object', { list: [], map: {} }),
  ...values('an array of one item', ['only']),
  ...values('an array of numbers or booleans', [3, 1, 2, 2], [true, false]),
  ...values('an array of arrays', [[1, 2], [3]]),
  ...values('an array of objects', [
    { id: 1, done: true },
    { id: 2, done: false },
  ]),
  ...values('a null or boolean inside an object', { gone: null, on: false }),
  ...values('a deeply nested object', { a: { b: { c: { d: { e: [{ f: 1 }] } } } } }),
  ...values('an object with awkward keys', { 'a b': 1, 'c.d': 2, 'é"': 3, 7: 4, '': 5 }),
  ...values('an object that looks like a call', { name: 'run', arguments: { a: 1 } }),
  argument(
    'an array of mixed types',
    arrayOf({ anyOf: [STRING, INTEGER, { type: 'null' }] }),
    [1, '2', null],
    { simpler: plainShapesOf([1, '2']) },
  ),
]
