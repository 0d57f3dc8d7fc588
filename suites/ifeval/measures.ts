import { escapeRegExp } from '../../src/text/escape-regexp.ts'

// How IFEval counts things in a text (Zhou et al. 2023, arXiv 2311.07911).

const WORD = /[\p{L}\p{N}_]+/gu
const ABBREVIATION =
  /(?:^|[\s(])(?:[A-Za-z]|Mr|Mrs|Ms|Dr|Prof|St|Jr|vs|Inc|(?:[A-Za-z]\.)+[A-Za-z])\.$/

export const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0

export const countWords = (text: string): number => count(text, WORD)

export const countText = (text: string, part: string): number =>
  count(text, new RegExp(escapeRegExp(part), 'giu'))

export function hasWord(text: string, word: string): boolean {
  return new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(word)}(?![\\p{L}\\p{N}_])`, 'iu').test(text)
}

/** A sentence ends at a stop before white space. A line break alone ends none. */
export function countSentences(text: string): number {
  const pieces = text.trim().split(/(?<=[.!?]["')\]*]*)\s+/)
  return pieces.filter((_, at) => !ABBREVIATION.test(pieces[at - 1] ?? '')).length
}

export const isUpper = (text: string): boolean => /\p{Lu}/u.test(text) && !/\p{Ll}/u.test(text)
export const isLower = (text: string): boolean => /\p{Ll}/u.test(text) && !/\p{Lu}/u.test(text)

/** A hyphenated word is one, and the ending of a contraction is one of its own. */
export function countCapitalWords(text: string): number {
  return text.split(/[\s,;:!?"()[\]{}<>*&]+|(?=['’])|--|\.\.\./).filter(isUpper).length
}

/** The parts between dividers, or `undefined` when one inside is empty. */
export function partsBetween(text: string, divider: string): string[] | undefined {
  const parts = text.split(divider).map((part) => part.trim())
  return parts.slice(1, -1).includes('') ? undefined : parts.filter(Boolean)
}

export function countHighlights(text: string): number {
  return [/\*([^\n*]*)\*/g, /\*\*([^\n*]*)\*\*/g]
    .flatMap((pattern) => [...text.matchAll(pattern)])
    .filter(([, inside]) => inside?.trim()).length
}
