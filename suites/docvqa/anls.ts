import { distance } from 'fastest-levenshtein'

const THRESHOLD = 0.5
/** What Python's `str.split` takes for white space. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: Python counts these four separators.
const SPACE = /[\p{White_Space}\x1c-\x1f]+/u

/**
 * Normalised Levenshtein similarity to the nearest gold answer (Biten et al., 2019), as the `anls`
 * package computes it. A distance of half the length or more scores 0.
 */
export function anls(answer: string, gold: readonly string[]): number {
  const given = normalise(answer)
  const nearest = Math.min(...gold.map((wanted) => normalisedDistance(given, normalise(wanted))))
  return nearest < THRESHOLD ? 1 - nearest : 0
}

function normalise(text: string): string {
  return text.toLowerCase().split(SPACE).filter(Boolean).join(' ')
}

function normalisedDistance(given: string, wanted: string): number {
  // The package measures in upper case, where "ß" is two letters.
  const length = Math.max([...given.toUpperCase()].length, [...wanted.toUpperCase()].length)
  // The library compares UTF-16 units, so each code point is given one. Those not in the gold share 0.
  const alphabet = [...new Set(wanted)]
  const recode = (text: string): string =>
    Array.from(text, (character) => String.fromCharCode(alphabet.indexOf(character) + 1)).join('')
  return length === 0 ? 0 : distance(recode(given), recode(wanted)) / length
}
