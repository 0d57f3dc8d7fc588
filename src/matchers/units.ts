/** Each unit with the ways to write it after a number. One that is also a common word is left out. */
const AFTER = Object.entries({
  '°C': '(?:°|degrees?|deg|Grad)? ?(?:C|celsius|centigrade)',
  '°F': '(?:°|degrees?|deg|Grad)? ?(?:F|fahrenheit)',
  kelvin: '(?<= )K|kelvins?',
  '%': '%|per ?cent',
  $: 'USD|(?:US )?dollars?',
  '€': '€|EUR|euros?',
  '£': 'GBP',
  '¥': 'JPY|yen',
  NOK: 'NOK|Norwegian \\w+',
  SEK: 'SEK|Swedish \\w+',
  DKK: 'DKK|Danish \\w+',
  cents: 'cents?',
  ms: 'ms|msecs?|milliseconds?',
  seconds: '(?<= )s|secs?|seconds?',
  minutes: 'mins?|minutes?',
  hours: 'h|hrs?|hours?',
  days: '(?:calendar )?days?',
  weeks: 'weeks?',
  months: 'months?',
  years: 'years?',
  Nm: 'N[ ·⋅.-]?m|newton[- ]met(?:re|er)s?',
  'ft-lb': '(?:ft|foot|in)[ ·⋅.-]?(?:lb|pound)[sf]?|lbf?[ ·⋅.-]?(?:ft|in)',
  kg: 'kg|kilograms?',
  grams: 'g|grams?',
  litres: 'L|lit(?:re|er)s?',
  metres: '(?<= )m|met(?:re|er)s?',
  km: 'km|kilomet(?:re|er)s?',
  miles: 'miles?',
  feet: 'ft|feet',
})

const SUFFIX = new RegExp(
  `^[ -]{0,2}(?:${AFTER.map(([, spellings]) => `(${spellings})`).join('|')})(?![\\p{L}\\d])`,
  'iu',
)
const PREFIX = /(?:([$€£¥]|USD|EUR|GBP|JPY|NOK|SEK|DKK) ?|(celsius|fahrenheit)\)? ?[:|=] ?)$/i

/** The unit of a number, from the text on either side, and how much of each side it takes up. */
export function unitBetween(
  before: string,
  after: string,
): { unit?: string; lead: number; trail: number } {
  const [lead = '', sign, label] = PREFIX.exec(before) ?? []
  const [trail = '', ...found] = SUFFIX.exec(after) ?? []
  const named = sign ?? label
  const unit = trail
    ? AFTER[found.findIndex(Boolean)]?.[0]
    : named && (unitBetween('', named).unit ?? named)
  return { unit, lead: sign ? lead.length : 0, trail: trail.length }
}

const TO_CELSIUS: Record<string, (degrees: number) => number> = {
  '°C': (degrees) => degrees,
  '°F': (degrees) => (degrees - 32) / 1.8,
  kelvin: (degrees) => degrees - 273.15,
}

/** `undefined` for what is no temperature. */
export function inCelsius(value: number, unit = ''): number | undefined {
  return TO_CELSIUS[unit]?.(value)
}

const SIZES: Record<string, number>[] = [
  { ms: 1, seconds: 1e3, minutes: 6e4, hours: 36e5 },
  { cents: 1, $: 100 },
  { grams: 1, kg: 1e3 },
  { metres: 1, km: 1e3 },
]

/** The same amount in another unit, or `undefined` when the two measure different things. */
export function convert(value: number, from = '', to = ''): number | undefined {
  const sizes = SIZES.find((family) => from in family && to in family)
  return sizes && (value * (sizes[from] ?? 1)) / (sizes[to] ?? 1)
}
