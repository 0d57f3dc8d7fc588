import { valueAt } from '../json.ts'
import { escapeRegExp } from '../text/escape-regexp.ts'
import { datesIn, type Moment, timesIn } from './dates-and-times.ts'
import { figuresIn, isWorth } from './figures.ts'
import { looseDate, looseTime } from './loose-spellings.ts'
import { apartFrom, plainText, type Span, spanOf } from './plain-text.ts'

/** A value to find in text. `HH:MM` is read as a time of day and `YYYY-MM-DD` as a date. */
export type Mentionable = string | number | RegExp

/** Whether the text holds the value as a whole token, in any usual spelling. */
export function mentions(text: string, value: Mentionable): boolean {
  if (value instanceof RegExp) return text.search(value) >= 0
  const plain = plainText(text)
  if (typeof value === 'number') return figuresIn(plain).some((figure) => isWorth(figure, value))
  return placesOf(plain, value).length > 0
}

export const isDate = (value: string): boolean => /^\d{4}-(?:0\d|1[0-2])-\d\d$/.test(value)
export const isTime = (value: string): boolean => /^(?:[01]?\d|2[0-3]):[0-5]\d$/.test(value)

/** A reference such as `INV-48213`, which people also write with a space or with no dash. */
export const CODE = /^([A-Z]{2,})-?(\d{3,})$/
export const CODE_JOINT = '(?: ?[-—] ?| )?'

/** Where a plain text holds the value. */
export function placesOf(plain: string, value: string): Span[] {
  const meant = ({ readings }: Moment): boolean =>
    readings.some((reading) => value.padStart(5, '0').endsWith(reading))
  if (isDate(value) || isTime(value)) {
    const moments = isDate(value) ? datesIn(plain) : timesIn(plain)
    const sure = moments.filter(meant)
    if (sure.length > 0) return sure
    const loose = [...plain.matchAll((isDate(value) ? looseDate : looseTime)(value))].map(spanOf)
    return isDate(value) ? apartFrom(loose, moments) : loose
  }
  const [, letters, digits] = CODE.exec(value) ?? []
  const spelling = letters
    ? letters + CODE_JOINT + digits
    : escapeRegExp(plainText(value)).replace(/\s+/g, '\\s+')
  const isAddress = /^\S+@\S+\.\w+$/.test(value)
  return [...plain.matchAll(new RegExp(spelling, 'giu'))].map(spanOf).filter(({ start, end }) => {
    const [before, after] = [plain.slice(Math.max(0, start - 2), start), plain.slice(end, end + 2)]
    if (WORD_END.test(before) || WORD_START.test(after)) return false
    if (isAddress) return !/\w[.+_-]$/.test(before) && !/^[.-]\w/.test(after)
    const continues = /\d[.,:]$/.test(before) && /\d/.test(plain[start] ?? '')
    return !continues && !(/\d/.test(plain[end - 1] ?? '') && /^[.,:]\d/.test(after))
  })
}

/** Scripts that are written without spaces have no word boundary to look for. */
const WORD = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{sc=Greek}\\p{N}]'
const [WORD_END, WORD_START] = [new RegExp(`${WORD}$`, 'u'), new RegExp(`^${WORD}`, 'u')]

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
    mentioned: values,
    asymmetricMatch(actual: unknown): boolean {
      const text = textOfArgument(actual)
      return text !== undefined && values.every((value) => mentions(text, value))
    },
  }
  return matcher
}

/** The values of a `mentioning`, and `undefined` for any other pattern. */
export function mentionedBy(pattern: unknown): Mentionable[] | undefined {
  return valueAt(pattern, 'mentioned') as Mentionable[] | undefined
}

export function textOfArgument(value: unknown): string | undefined {
  if (Array.isArray(value)) return value.join('\n')
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined
}
