import { datesIn, timesIn } from './dates-and-times.ts'
import { numberWordsIn } from './number-words.ts'
import { type Span, spanOf } from './plain-text.ts'
import { convert, unitBetween } from './units.ts'

/** A number in a text. Its span takes in its unit. */
export interface Figure extends Span {
  /** `1.200` may mean two things, and so may `12 345`. The likeliest comes first. */
  values: number[]
  unit?: string
  /** A part of a date or a time, a part of an id or an ordinal, or a number in words. */
  form?: 'moment' | 'label' | 'words'
}

const NUMBER =
  /(?<![\d_]|\d[.,]|(?<!\b(?:USD|EUR|GBP|JPY|NOK|SEK|DKK|kr|kr\.|[Rr]oom|[Pp]ort))(?<=\p{sc=Latin}))((?<![\p{L}\d)%])-[$€£¥]?)?(?:(\d{1,3}(?:[ _]\d{3})+(?:[.,]\d+)?(?![\d:]))|(\d+(?:[.,']\d+)*))([kK]\b| thousand\b| million\b)?/gu
const BELOW_ZERO = /^ ?(?:°C?|degrees?(?: Celsius)?)? below zero/
const SCALES: Record<string, number> = { k: 1e3, K: 1e3, ' thousand': 1e3, ' million': 1e6 }

/** Every number in the text. `1,200` and `1.200,50` are read as their writers mean them. */
export function figuresIn(plain: string): Figure[] {
  const moments = new Uint8Array(plain.length)
  for (const { start, end } of [...datesIn(plain), ...timesIn(plain)]) moments.fill(1, start, end)

  const inDigits = [...plain.matchAll(NUMBER)].map((match): Figure => {
    const [, minus, spaced, digits = '', scale = ''] = match
    const span = spanOf(match)
    const groups = spaced?.split(/[ _]/)
    const read = groups
      ? [groups.join(''), ...groups].flatMap(readings)
      : readings(digits.replaceAll("'", ''))
    const scaled = scale ? [...read.map((value) => value * (SCALES[scale] ?? 1)), ...read] : read
    const isNegative = minus || BELOW_ZERO.test(plain.slice(span.end, span.end + 30))
    const figure = withUnit(plain, span, isNegative ? scaled.map((value) => -value) : scaled)
    const isLabel =
      /\p{L}-$/u.test(plain.slice(Math.max(0, span.start - 2), span.start)) ||
      (figure.end === span.end && /\p{sc=Latin}/u.test(plain[span.end] ?? ''))
    return { ...figure, form: moments[span.start] ? 'moment' : isLabel ? 'label' : undefined }
  })
  const inWords = numberWordsIn(plain).map(
    ({ value, ...span }): Figure => ({ ...withUnit(plain, span, [value]), form: 'words' }),
  )
  const figures = [...inDigits, ...inWords].sort((a, b) => a.start - b.start)
  return figures.flatMap((figure, at) => [figure, ...joined(plain, figure, figures[at + 1])])
}

/** Two figures that make one, as in `5 h 9 min` or `474 dollars and 74 cents`. */
function joined(plain: string, major: Figure, minor: Figure | undefined): Figure[] {
  const whole = minor && convert(major.values[0] ?? 0, major.unit, minor.unit)
  if (!minor || !whole || whole <= (major.values[0] ?? 0)) return []
  if (!/^,? (?:and )?$/.test(plain.slice(major.end, minor.start))) return []
  const sum = whole + (minor.values[0] ?? 0)
  const own = minor.unit === 'cents' ? { values: [sum / 100] } : { values: [sum], unit: minor.unit }
  return [{ ...major, ...own, end: minor.end, form: 'words' }]
}

function withUnit(plain: string, { start, end }: Span, values: number[]): Figure {
  const before = plain.slice(Math.max(0, start - 16), start)
  const { unit, lead, trail } = unitBetween(before, plain.slice(end, end + 24))
  return { start: start - lead, end: end + trail, values, unit }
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

export function isWorth({ values }: Figure, value: number): boolean {
  return values.some((own) => Math.abs(own - value) < 1e-9 * Math.max(1, Math.abs(value) / 1e3))
}

/** Whether a figure is this value to fewer places, as 9,400 is of 9,396. */
export function isRounding({ values }: Figure, value: number): boolean {
  return values.some((own) => {
    const [whole = '', decimals] = String(Math.abs(own)).split('.')
    const place = 10 ** (decimals ? -decimals.length : (/0*$/.exec(whole)?.[0].length ?? 0))
    return Math.abs(own - value) <= Math.min(place / 2, Math.abs(value) * 0.04) + 1e-9
  })
}
