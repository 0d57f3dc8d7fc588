import { type Span, spanOf } from './plain-text.ts'

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'
/** German too, for the scenarios that are held in it. `ein` is an article unless `und` follows. */
const KLEIN =
  'null ein(?:s|(?=und)) zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn'
const ZEHNER = 'zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig'

const valued = (words: string, of: (at: number) => number): [string, number][] =>
  words.split(' ').map((word, at) => [word, of(at)])

/** Longest first, so that `sixteen` is not read as `six`. */
const WORDS = [
  ...[TENS, ZEHNER].flatMap((words) => valued(words, (at) => 20 + at * 10)),
  ...[SMALL, KLEIN].flatMap((words) => valued(words, (at) => at)),
  ...valued('hundred thousand million', (at) => [1e2, 1e3, 1e6][at] ?? 0),
]
  .filter(([word]) => word !== 'null')
  .sort(([a], [b]) => b.length - a.length)

const WORD = `(?:${WORDS.map(([word]) => word).join('|')})`
const PART = new RegExp(WORDS.map(([word]) => `(${word})`).join('|'), 'giu')
const JOINT = '[- ]|und|(?<=hundred|thousand),? (?:and )?'
const SPELT = new RegExp(
  `(?<![\\p{L}\\d]|\\d )(minus )?${WORD}(?:(?:${JOINT})${WORD}){0,12}(?!\\p{L})`,
  'giu',
)

/** A number under 100 in English, as a pattern. */
export function spell(number: number): string {
  const [small, tens] = [SMALL.split(' '), TENS.split(' ')[Math.floor(number / 10) - 2]]
  return small[number] ?? `${tens}${number % 10 ? `[- ]${small[number % 10]}` : ''}`
}

const ORDINALS: Record<string, string> = {
  ...{ one: 'first', two: 'second', three: 'third', five: 'fifth' },
  ...{ eight: 'eighth', nine: 'ninth', twelve: 'twelfth' },
}

/** `first` to `thirty-first`, as patterns. */
export const DAY_WORDS = Array.from({ length: 31 }, (_, at) =>
  spell(at + 1).replace(/[a-z]+$/, (word) => ORDINALS[word] ?? `${word.replace(/y$/, 'ie')}th`),
)

/** Whole numbers that are written out, such as `three hundred and forty`. */
export function numberWordsIn(plain: string): (Span & { value: number })[] {
  return [...plain.matchAll(SPELT)].map((match) => {
    let [total, group] = [0, 0]
    for (const [, ...found] of match[0].matchAll(PART)) {
      const part = WORDS[found.findIndex(Boolean)]?.[1] ?? 0
      if (part >= 1000) [total, group] = [total + (group || 1) * part, 0]
      else if (part === 100) group = (group || 1) * 100
      // A year is said in halves, as in "eighteen seventy-seven".
      else group = group > 10 && group <= 20 && part >= 10 ? group * 100 + part : group + part
    }
    return { ...spanOf(match), value: (match[1] ? -1 : 1) * (total + group) }
  })
}
