import { z } from 'zod'
import { isRecord, tryParseJson } from '../json.ts'
import { didYouMean } from '../text/nearest.ts'

// Each builder accepts a config file's typed value and the text that people type in flags and
// variables, so all three sources share one parser. Its description is its flag's placeholder.

type Field<Output, Input = Output | string> = z.ZodType<Output, Input>

/** A field that `read` parses. It returns `undefined` for a value that is not what is `expected`. */
export function field<Output, Input = Output | string>(
  expected: string | ((value: unknown) => string),
  read: (value: unknown) => Output | undefined,
): Field<Output, Input> {
  return z.custom<Input>().transform((value, context) => {
    const output = read(typeof value === 'string' ? value.trim() : value)
    if (output !== undefined) return output
    const message = typeof expected === 'string' ? `Expected ${expected}.` : expected(value)
    context.issues.push({ code: 'custom', message, input: value })
    return z.NEVER
  })
}

function toNumber(value: unknown): number {
  if (typeof value === 'number') return value
  if (typeof value !== 'string' || value === '') return Number.NaN
  if (/^0,\d+$/.test(value)) return Number(value.replace(',', '.'))
  return Number(/^[1-9]\d{0,2}([,_]\d{3})+$/.test(value) ? value.replace(/[,_]/g, '') : value)
}

function within(value: number, min: number, max: number): number | undefined {
  return value >= min && value <= max ? value : undefined
}

/** `kind` says what the text names, such as `FILE`. */
export function text(kind = 'TEXT'): Field<string> {
  const read = (value: unknown) => (typeof value === 'string' && value ? value : undefined)
  return field('some text', read).describe(kind)
}

export function decimal(min: number, max: number, symbol = 'N'): Field<number> {
  const read = (value: unknown) => within(toNumber(value), min, max)
  return field(`a number from ${min} to ${max}`, read).describe(symbol)
}

export function integer(min: number, max: number): Field<number> {
  return field(`a whole number from ${min} to ${max}`, (value) => {
    const number = toNumber(value)
    return Number.isInteger(number) ? within(number, min, max) : undefined
  }).describe('N')
}

const MAX_TOKENS = 16 * 1024 * 1024

export function tokens(min = 1): Field<number> {
  return field(`a number of tokens from ${min} to 16m, such as 32768 or 32k`, (value) => {
    const [, digits, unit] = /^(\d+(?:\.\d+)?)\s*([km])$/i.exec(String(value)) ?? []
    const scale = unit?.toLowerCase() === 'm' ? 1024 * 1024 : 1024
    const number = digits ? Math.round(Number(digits) * scale) : toNumber(value)
    return Number.isInteger(number) ? within(number, min, MAX_TOKENS) : undefined
  }).describe('N')
}

const SECONDS_PER_UNIT: Record<string, number> = { s: 1, m: 60, min: 60, h: 3600 }

/** At most 24 days, the longest delay that a Node timer holds. */
export function seconds(): Field<number> {
  return field('a time above zero in seconds, or with a unit such as 90s, 10m or 8h', (value) => {
    const [, digits, unit] = /^(\d+(?:\.\d+)?)\s*(s|m|min|h)$/.exec(String(value)) ?? []
    const number = unit ? Number(digits) * (SECONDS_PER_UNIT[unit] ?? 1) : toNumber(value)
    return within(number, 0.001, 24 * 86_400)
  }).describe('S')
}

function toRatio(value: unknown): number | undefined {
  const percent = typeof value === 'string' && value.endsWith('%')
  const number = percent ? toNumber(value.slice(0, -1).trim()) / 100 : toNumber(value)
  return within(Number(number.toFixed(4)), 0, 1)
}

export function ratio(): Field<number> {
  return field('a ratio from 0 to 1, such as 0.75 or 75%', toRatio).describe('R')
}

export function ratioRange(): Field<[number, number], readonly [number, number] | string> {
  return field<[number, number]>(
    'a rising range within 0 to 1, such as 0.3-1.0 or 30%-60%',
    (value) => {
      const ends = typeof value === 'string' ? splitRange(value) : value
      if (!Array.isArray(ends) || ends.length !== 2) return undefined
      const [low, high] = ends.map(toRatio)
      return low !== undefined && high !== undefined && low < high ? [low, high] : undefined
    },
  ).describe('A-B')
}

function splitRange(range: string): string[] {
  const ends = range.replace(/^\[|\]$/g, '').split(/\s*(?:[-\u2010-\u2015\u2212,]|\.\.|to)\s*/)
  // In "30-60%" the one sign speaks for both ends.
  const shareSign = range.endsWith('%') && Number(ends[0]) > 1
  return shareSign ? ends.map((end) => (end.endsWith('%') ? end : `${end}%`)) : ends
}

export function toggle(): Field<boolean, boolean> {
  return field('true or false (1 or 0)', (value) => {
    if (/^(true|1|yes|on)$/i.test(String(value))) return true
    return /^(false|0|no|off)$/i.test(String(value)) ? false : undefined
  })
}

export function oneOf<const T extends string>(choices: readonly T[]): Field<T, T> {
  return field<T, T>(
    (value) => `Expected one of ${choices.join(', ')}.${didYouMean(String(value), choices)}`,
    (value) => choices.find((choice) => choice === String(value).toLowerCase()),
  ).describe(choices.join('|'))
}

/** A list, written as several values or as one with `separator` between its items. */
export function list<Output, Input>(
  item: Field<Output, Input>,
  separator = /[\s,]+/,
): Field<Output[], readonly Input[] | string> {
  return z
    .custom<readonly Input[] | string>()
    .transform((value) =>
      [value as unknown]
        .flat()
        .flatMap((part) => (typeof part === 'string' ? part.split(separator) : [part]))
        .filter((part) => part !== ''),
    )
    .pipe(z.array(item as z.ZodType<Output>).min(1, 'Expected at least one value.'))
    .describe(`${item.description}...`)
}

/** The `NAME=VALUE` entries of an object, or of texts that have `separator` between theirs. */
function entriesIn(value: unknown, separator: RegExp): string[] {
  if (isRecord(value)) return Object.entries(value).map(([name, content]) => `${name}=${content}`)
  return [value].flat().flatMap((part) => String(part).split(separator))
}

/** Names with values: an object, or texts such as `KEY=VALUE`, one a line or flag. */
export function pairs(
  example: string,
  shape: RegExp,
): Field<Record<string, string>, Record<string, string> | readonly string[] | string> {
  return field(`a name and a value, such as "${example}"`, (value) => {
    const matches = entriesIn(value, /\n/).map((line) => shape.exec(line.trim()))
    if (matches.includes(null)) return undefined
    return Object.fromEntries(matches.map((match) => [match?.[1], match?.[2]]))
  })
}

type Numbers = Record<string, number>

/** Names with numbers, such as `NAME=4`. `keyOf` gives a name's one spelling, if it is a valid one. */
export function namedNumbers(
  expected: string,
  separator: RegExp,
  number: Field<number>,
  keyOf = (name: string): string | undefined => name,
): Field<Numbers, Numbers | readonly string[] | string> {
  return field(expected, (value) => {
    const read = entriesIn(value, separator)
      .filter(Boolean)
      .map((entry) => entry.split(/=(.*)/))
      .map(([name = '', typed]) => [keyOf(name), number.safeParse(typed).data])
    return read.every(([key, n]) => key && n !== undefined) ? Object.fromEntries(read) : undefined
  })
}

export function jsonObject(): Field<Record<string, unknown>> {
  return field('a JSON object, such as \'{"reasoning_effort":"low"}\'', (value) => {
    if (typeof value !== 'string') return isRecord(value) ? value : undefined
    // Chat apps and word processors turn the quotes curly. Valid JSON is read first, as it stands.
    const straightened = value.replace(/^['‘’]|['‘’]$/g, '').replace(/[“”„]/g, '"')
    return [value, straightened].map(tryParseJson).find(isRecord)
  }).describe('JSON')
}
