import { DAY_WORDS } from './number-words.ts'
import { type Span, spanOf } from './plain-text.ts'

/** A date or a time in a text, with each `YYYY-MM-DD`, `MM-DD` or `HH:MM` that it may mean. */
export interface Moment extends Span {
  readings: string[]
}

const MONTHS =
  'jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?'.split(
    ' ',
  )
const MONTH = `(?<month>${MONTHS.join('|')})(?!\\p{L})`
const ANY_MONTH = new RegExp(MONTHS.join('|'), 'iu')
const DAY = '(?<day>\\d\\d?)(?:st|nd|rd|th)?'
const DAY_IN_WORDS = `(?<day>${DAY_WORDS.toReversed().join('|')})\\b`
const YEAR = '(?:(?:[.,]? +|[-/]|(?<=\\p{L}))(?<year>\\d{4}))?'

const DATES = [
  '(?<year>\\d{4})[-/.年](?<month>\\d\\d?)[-/.月](?<day>\\d\\d?)',
  `(?<year>\\d{4})[-/ ]${MONTH}[-/ ]${DAY}`,
  `${MONTH}(?:\\.?\\s+(?:the )?|-)${DAY}(?!:\\d)${YEAR}`,
  `${DAY}(?:\\.?\\s*(?:of\\s+)?|[-/])${MONTH}${YEAR}`,
  `${MONTH} (?:the )?${DAY_IN_WORDS}${YEAR}`,
  `${DAY_IN_WORDS} (?:of )?${MONTH}${YEAR}`,
  '(?<first>\\d\\d?)[-/.](?<second>\\d\\d?)[-/.](?<year>\\d{4}|(?<=/)\\d\\d)',
  '(?<=(?:on|by|due|day,?|Mon|Tue|Wed|Thu|Fri|date:) )(?<first>\\d\\d?)/(?<second>\\d\\d?)',
].map((pattern) => new RegExp(`(?<![\\p{sc=Latin}\\d]|\\d[.,:])${pattern}(?!\\d)`, 'giu'))

const pad = (number: string | number): string => String(number).padStart(2, '0')

export function datesIn(plain: string): Moment[] {
  const dates: Moment[] = []
  let rest = plain
  const namesMonth = ANY_MONTH.test(plain)
  for (const pattern of DATES) {
    // Each takes milliseconds to compile, which a text with no month need not wait for.
    if (!namesMonth && pattern.source.includes(MONTH)) continue
    for (const match of rest.matchAll(pattern)) {
      const { year, month = '', day = '', first, second = '' } = match.groups ?? {}
      const named = MONTHS.findIndex((name) => month.toLowerCase().startsWith(name.slice(0, 3))) + 1
      const spelt = DAY_WORDS.indexOf(day.toLowerCase().replace(/[- ]/, '[- ]')) + 1
      const days = first
        ? [`${pad(first)}-${pad(second)}`, `${pad(second)}-${pad(first)}`]
        : [`${pad(named || month)}-${pad(spelt || day)}`]
      const prefix = year ? `${year.padStart(4, '20')}-` : ''
      dates.push({ ...spanOf(match), readings: days.map((rest) => prefix + rest) })
    }
    rest = rest.replace(pattern, (date) => '#'.repeat(date.length))
  }
  return dates.sort((a, b) => a.start - b.start)
}

const HALF = '\\s*(?:([ap])\\.?\\s?m\\b\\.?|in the (morning|afternoon|evening))'
const TIME = new RegExp(
  `(?<![\\d:]|(?<!\\dT?)\\p{sc=Latin}|\\d[.,])(\\d\\d?)(?:([:.h])([0-5]\\d)(?::[0-5]\\d)?)?(?!\\d)(?:${HALF}|( Uhr))?|\\bnoon\\b`,
  'giu',
)
/** In `3:15-3:45 PM` the start takes its half of the day from the end. */
const RANGE_END = /^\s*(?:-|to)\s*(\d\d?)(?::\d\d)?\s*([ap])\.?m/i

export function timesIn(plain: string): Moment[] {
  return [...plain.matchAll(TIME)].flatMap((match) => {
    const [, hours, mark, minutes = '00', letter, part, german] = match
    const span = spanOf(match)
    if (!hours) return { ...span, readings: ['12:00'] }
    const own = letter ?? (part && (part === 'morning' ? 'a' : 'p'))
    if (!own && !german && mark !== ':' && mark !== 'h') return []
    const [, until, borrowed] = RANGE_END.exec(plain.slice(span.end, span.end + 20)) ?? []
    const half = (own ?? (+hours % 12 <= Number(until) % 12 ? borrowed : undefined))?.toLowerCase()
    const hour = half && +hours <= 12 ? (+hours % 12) + (half === 'p' ? 12 : 0) : +hours
    return hour < 24 ? { ...span, readings: [`${pad(hour)}:${minutes}`] } : []
  })
}
