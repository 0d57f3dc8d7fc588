import { datesIn, timesIn } from './dates-and-times.ts'
import { CODE, CODE_JOINT, isDate, isTime } from './mentions.ts'
import { apartFrom, type Span, spanOf } from './plain-text.ts'

/** In brackets after `or` stands another name for the same thing, as in "Everest (or Sagarmatha)". */
const NAME =
  /(?<!\p{L}|\(or )\p{Lu}[\p{L}\d]+(?: \p{Lu}\p{L}+)*(?![\p{L}\d]|,? as (?:it|he|she|they)\b)/gu

/** Whatever in a text has the same shape as the value, and so could be offered in its place. */
export function peersOf(plain: string, value: string): Span[] {
  const all = (pattern: RegExp): Span[] => [...plain.matchAll(pattern)].map(spanOf)
  if (isTime(value)) return timesIn(plain)
  if (isDate(value)) {
    const dates = datesIn(plain)
    // The second day of "April 20 or 21" has no month of its own.
    const days = all(/\b\d\d?(?:st|nd|rd|th)?\b(?![:.]\d| (?:\w+ )?(?:days?|weeks?|hours?))/g)
    return [...dates, ...apartFrom(days, dates)]
  }
  const letters = CODE.exec(value)?.[1]
  if (letters) return all(new RegExp(`\\b${letters}${CODE_JOINT}\\d{3,}\\b`, 'gi'))
  if (/^[a-z]+_\w+$/.test(value)) return all(/\b[a-z]+_\w+/g)
  if (/^\p{Lu}\p{L}+$/u.test(value)) return all(NAME)
  return []
}
