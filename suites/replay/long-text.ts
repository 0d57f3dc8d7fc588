import { stringsIn, tryParseJson } from '../../src/json.ts'
import { formatCount } from '../../src/text/format.ts'

// A long argument may be worded in many ways, so it is compared by measures that wording hardly
// moves and a broken parser does. The baseline keeps only those numbers.

/** Each kind of character, and how many of it the baseline's text needs for their loss to tell. */
const MAKE_UP: [name: string, pattern: RegExp, least: number][] = [
  ['line breaks', /\n/g, 2],
  ['tabs', /\t/g, 2],
  ['indentation', /^[ \t]/gm, 4],
  ['quotes', /(?<!\\)["']/g, 8],
  ['backslashes', /\\/g, 6],
  ['angle brackets', /[<>]/g, 6],
  ['characters beyond ASCII', /[^\p{ASCII}]/gu, 12],
]
/** Shares of the baseline's least length and counts, and a multiple of its greatest length. */
const [SHORTEST, FEWEST, LONGEST] = [0.4, 0.2, 4]
/** The length of a shorter text says little. */
const SIZED_FROM = 100

/** Whether every text is copied from the history (1 or 0), the length, and each count of `MAKE_UP`. */
export type Measures = readonly number[]

export function measure(
  texts: readonly string[],
  isInHistory: (text: string) => boolean,
): Measures {
  const longest = texts.reduce((a, b) => (b.length > a.length ? b : a), '')
  const counts = MAKE_UP.map(([, pattern]) => longest.match(pattern)?.length ?? 0)
  return [Number(texts.every(isInHistory)), longest.length, ...counts]
}

export function createHistorySearch(body: unknown): (text: string) => boolean {
  let history: string[] | undefined
  const read = (): string[] =>
    stringsIn(body)
      .flatMap((text) => [text, ...stringsIn(/^\s*[[{]/.test(text) ? tryParseJson(text) : null)])
      // Agents show a file with its lines numbered, and the model leaves the numbers out.
      .flatMap((text) => [text, text.replace(/^ *(L?\d+)(→|\t|[|:] ?)/gm, '')])
      .map((text) => text.replaceAll('\r\n', '\n'))
  return (text) => {
    history ??= read()
    const sought = text.replaceAll('\r\n', '\n').replace(/\n$/, '')
    return history.some((part) => part.includes(sought))
  }
}

export interface TextRule {
  name: string
  holds(measures: Measures): boolean
  /** Follows the argument's name. */
  describe(measures: Measures): string
}

/** What the text in the baseline's trials had in common, and so must still have. */
export function rulesFrom(trials: readonly Measures[]): TextRule[] {
  const least = (at: number): number => Math.min(...trials.map((one) => one[at] ?? 0))
  const [shortest, longest] = [least(1), Math.max(...trials.map(([, length = 0]) => length))]
  const size: TextRule = {
    name: 'size',
    holds: ([, length = 0]) => length >= SHORTEST * shortest && length <= LONGEST * longest,
    describe: ([, length = 0]) =>
      `has ${formatCount(length)} characters, where the baseline's had about ${formatCount(length < shortest ? shortest : longest)}`,
  }
  const copied: TextRule = {
    name: 'copied',
    holds: ([isCopied]) => isCopied === 1,
    describe: () => "is not found in the history, from which the baseline's was copied",
  }
  const makeUp = MAKE_UP.flatMap(([name, , needed], index): TextRule[] => {
    const [at, before] = [index + 2, least(index + 2)]
    const holds = (now: Measures): boolean => (now[at] ?? 0) >= FEWEST * before
    const describe = (now: Measures): string =>
      `has lost its ${name}: ${now[at]} now, and at least ${before} in the baseline`
    return before >= needed ? [{ name, holds, describe }] : []
  })
  return [
    ...(shortest >= SIZED_FROM ? [size] : []),
    ...makeUp,
    ...(trials.some(([isCopied]) => isCopied === 1) ? [copied] : []),
  ]
}
