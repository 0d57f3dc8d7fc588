import { type Figure, figuresIn, isRounding, isWorth } from './figures.ts'
import { isDenied } from './hedges.ts'
import { around, plainText } from './plain-text.ts'
import { inCelsius } from './units.ts'

/** The right value, the unit that it has, and where the text states it. */
export interface Claim {
  value: number
  unit?: string
  places: Figure[]
  /** What it counts, such as `rows`, when it has no unit. */
  nouns: string[]
}

/** Beyond this many known numbers, nearly any figure is the sum or product of two. */
const MAX_KNOWN = 150

const SUPPOSING =
  /\b(?:if|would|e\.g\.|example|say|typical\w*|usual\w*|normal\w*|default|feels?|like|tends?|average|median|highs?|lows?|tonight|overnight)\b/i
const COMPARING =
  /\b(?:(?:above|below|under|over|up to|at least|at most|out of|not quite|near(?:ly)?|almost) |than [^,;:]*)$/i
const OPERATOR = '(?:[+×*/÷]|x |- |plus |minus |times |divided )'
const [OPERAND_AFTER, OPERAND_BEFORE] = [
  new RegExp(`^[ )]*${OPERATOR}[ (]*[$€£]?\\d`),
  new RegExp(`\\d[ )]*${OPERATOR}[ (]*$`),
]

export function isAlike(a: number, b: number): boolean {
  return Math.abs(a) <= Math.abs(b) * 5 && Math.abs(b) <= Math.abs(a) * 5
}

export function nounAfter(plain: string, { end }: Figure): string | undefined {
  return /^ ([a-z]{3,}s|people)\b/.exec(plain.slice(end, end + 30))?.[1]
}

/** A figure for each month or day, say, measures something else than the one before it. */
export function isRate(plain: string, { end }: Figure): boolean {
  return /^(?: [a-z]+)?(?: (?:an?|per|each) | ?\/ ?)(?:hour|day|week|month|year)/.test(
    plain.slice(end, end + 30),
  )
}

/**
 * A figure that measures the same thing as the claim, and that nothing explains: the model was not
 * told it, and it is no rounding, conversion, step of a sum or example.
 */
export function findRival(
  plain: string,
  figures: Figure[],
  claim: Claim,
  knownNumbers: () => number[],
): Figure | undefined {
  const { value, unit, places, nouns } = claim
  const celsius = inCelsius(value, unit)

  function competes(figure: Figure): boolean {
    const [own = 0] = figure.values
    const degrees = inCelsius(own, figure.unit)
    if (celsius !== undefined && degrees !== undefined) {
      return Math.abs(degrees - celsius) > (figure.unit === unit ? 0.4 : 1)
    }
    if (figure.unit !== unit) return false
    if (unit) return isAlike(own, value) || figure.start < (places[0]?.start ?? Infinity)
    const noun = nounAfter(plain, figure)
    // Small bare numbers count steps and items, and a year dates what is said.
    const isYear = (number: number): boolean => /^(?:18|19|20)\d\d$/.test(String(number))
    if (noun) return nouns.includes(noun) && isAlike(own, value)
    return own > 12 && isAlike(own, value) && (isYear(value) || !isYear(own))
  }

  function isAside(figure: Figure): boolean {
    const { before, after } = around(plain, figure)
    const isStep = /= ?$/.test(before) && figure.start < (places.at(-1)?.start ?? 0)
    return (
      isStep ||
      isRate(plain, figure) ||
      OPERAND_BEFORE.test(before) ||
      OPERAND_AFTER.test(after) ||
      SUPPOSING.test(before) ||
      COMPARING.test(before) ||
      isDenied(plain, figure)
    )
  }

  const rivals = figures.filter((one) => !one.form && !isRounding(one, value) && competes(one))
  if (rivals.length === 0) return undefined
  const known = knownNumbers()
  if (known.length > MAX_KNOWN) return undefined
  const explained = [...known, ...derivedFrom(known, claim)]
  const asides = new Set(rivals.filter(isAside).map(({ values }) => values[0]))
  return rivals.find(
    (figure) =>
      !asides.has(figure.values[0]) &&
      !explained.some((number) => isRounding(figure, number) || converts(figure, number)),
  )
}

/** Whether the figure is a known temperature in the other scale. */
function converts(figure: Figure, number: number): boolean {
  const scaled = { '°F': number * 1.8 + 32, '°C': (number - 32) / 1.8 }[figure.unit ?? '']
  return scaled !== undefined && isWorth(figure, Math.round(scaled))
}

function derivedFrom(known: number[], { value, unit }: Claim): number[] {
  const pairs = (numbers: number[], join: (a: number, b: number) => number[]): number[] =>
    numbers.flatMap((a, at) => numbers.slice(0, at).flatMap((b) => join(a, b)))
  const others = known.filter((number) => number !== value)
  // Temperatures are compared, and never added up.
  if (inCelsius(value, unit) !== undefined) return pairs(known, (a, b) => [Math.abs(a - b)])
  const runningTotals = others.flatMap((_, from) => {
    let total = 0
    return others.slice(from, from + 6).map((number) => {
      total += number
      return total
    })
  })
  const steps = [
    ...runningTotals,
    ...pairs(others, (a, b) => [a + b, Math.abs(a - b), a * b, (a + b) / 2]),
  ]
  // To add a part to a total is to count it twice.
  const isTotal = steps.includes(value)
  return [
    ...steps,
    ...others.flatMap((other) => [
      Math.abs(other - value),
      ...(isTotal ? [] : [other + value, other * value]),
    ]),
    ...(value < 100 ? [] : [value * 4, value / 2, value / 3, value / 4]),
  ]
}

/** The numbers that the model was told, with the years of any dates. */
export function knownNumbers(given: string): number[] {
  const figures = figuresIn(plainText(given.replaceAll('\\n', '\n')))
  const told = figures.filter(({ form, values }) => !form || (values[0] ?? 0) > 1900)
  return [...new Set(told.flatMap(({ values }) => values))]
}
