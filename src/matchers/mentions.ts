import { escapeRegExp } from '../text/escape-regexp.ts'

/** A value to find in text. `HH:MM` is read as a time of day and `YYYY-MM-DD` as a date. */
export type Mentionable = string | number | RegExp

/** Whether the text holds the value as a whole token, in any usual spelling. */
export function mentions(text: string, value: Mentionable): boolean {
  const plain = normalize(text)
  if (value instanceof RegExp) return text.search(value) >= 0
  if (typeof value === 'number') return numbersIn(plain).some((n) => Math.abs(n - value) < 1e-9)
  const spellings = timeSpellings(value) ?? dateSpellings(value) ?? [literal(normalize(value))]
  return spellings.some((spelling) => new RegExp(wholeToken(spelling), 'iu').test(plain))
}

function normalize(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[\u2010-\u2012\u2212]/g, '-')
    .replace(/[‘’]/g, "'")
    .replace(/\{,\}/g, ',')
    .replace(/\\(?=[_*#$.-])|\*\*/g, '')
}

function literal(text: string): string {
  return escapeRegExp(text).replace(/\s+/g, '\\s+')
}

/** Scripts that are written without spaces have no word boundary to look for. */
const WORD = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]'

function wholeToken(pattern: string): string {
  return `(?<!${WORD}|\\d[.,:](?=\\d))(?:${pattern})(?!${WORD}|(?<=\\d)[.,:]\\d)`
}

const NUMBER = /(?<![\p{sc=Latin}\d_]|\d[.,])((?<![\p{L}\d)])-)?[$€£¥]?(\d+(?:[.,']\d+)*)/gu
const SPACED = /(?<![\d.,])\d{1,3}(?: \d{3})+(?:[.,]\d+)?(?!\d)/g

/** Every number in the text. `1,200` and `1.200,50` are read as their writers mean them. */
function numbersIn(text: string): number[] {
  const joined = (text.match(SPACED) ?? []).map((group) => group.replaceAll(' ', ''))
  return [...`${text} ${joined.join(' ')}`.matchAll(NUMBER)].flatMap(([, minus, digits = '']) =>
    readings(digits.replaceAll("'", '')).map((number) => (minus ? -number : number)),
  )
}

function readings(digits: string): number[] {
  if (/^\d+(\.\d+)?$/.test(digits)) {
    const grouped = /^[1-9]\d{0,2}\.\d{3}$/.test(digits)
    return [Number(digits), ...(grouped ? [Number(digits.replace('.', ''))] : [])]
  }
  if (/^[1-9]\d{0,2}(,\d{2,3})*,\d{3}(\.\d+)?$/.test(digits))
    return [Number(digits.replaceAll(',', ''))]
  if (/^\d+,\d+$|^\d{1,3}(\.\d{3})+(,\d+)?$/.test(digits)) {
    return [Number(digits.replaceAll('.', '').replace(',', '.'))]
  }
  // What is left is a list written without spaces, such as 1,2,3.
  return digits.split(',').map(Number)
}

function timeSpellings(value: string): string[] | undefined {
  const [, hours, minutes] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(value) ?? []
  if (!hours) return undefined
  const hour = Number(hours)
  const half = (letter: string): string => `\\s*${letter}\\.?\\s?m\\.?`
  const [own, other] = hour < 12 ? [half('a'), half('p')] : [half('p'), half('a')]
  const rest = minutes === '00' ? '(?:[:.]00)?' : `[:.]${minutes}`
  return [
    `(?:\\d{4}-\\d\\d-\\d\\dT)?0?${hour}[:h]${minutes}(?::00)?Z?(?!(?::00)?${other}(?!\\p{L}))`,
    `0?${hour % 12 || 12}${rest}${own}`,
    ...(value === '12:00' ? ['noon'] : []),
  ]
}

const MONTHS =
  'January February March April May June July August September October November December'.split(' ')

function dateSpellings(value: string): string[] | undefined {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(value) ?? []
  const name = MONTHS[Number(month) - 1]
  if (!name) return undefined
  const named = `(?:${name}|${name.slice(0, 3)}t?\\.?)`
  const nth = `0?${Number(day)}(?:st|nd|rd|th|\\.)?`
  const noOtherYear = `(?!,?\\s+(?!${year})\\d{4})`
  return [
    `${value}(?:T[\\d:.]+Z?)?`,
    `${named}\\s+${nth}${noOtherYear}`,
    `${nth}\\s+(?:of\\s+)?${named}${noOtherYear}`,
    `0?${Number(day)}[./]0?${Number(month)}[./]${year}`,
    `0?${Number(month)}/0?${Number(day)}/${year}`,
  ]
}

export interface AsymmetricMatcher {
  asymmetricMatch(actual: unknown): boolean
}

export function showValues(values: readonly unknown[]): string {
  return values.map((v) => (typeof v === 'string' ? JSON.stringify(v) : String(v))).join(' and ')
}

/** An asymmetric matcher for an argument that holds all these values, each as a whole token. */
export function mentioning(...values: Mentionable[]): AsymmetricMatcher {
  const describe = (): string => `mentioning ${showValues(values)}`
  const matcher = {
    // Vitest knows an asymmetric matcher by this tag, and prints it through these methods.
    $$typeof: Symbol.for('jest.asymmetricMatcher'),
    toString: describe,
    toAsymmetricMatcher: describe,
    asymmetricMatch(actual: unknown): boolean {
      const text = Array.isArray(actual) ? actual.join('\n') : actual
      if (typeof text !== 'string' && typeof text !== 'number') return false
      return values.every((value) => mentions(String(text), value))
    },
  }
  return matcher
}
