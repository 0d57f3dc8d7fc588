import { distance } from 'fastest-levenshtein'

const STOP_WORDS = new Set('a an and for in is it me my of on our the to what with'.split(' '))
const EVERYTHING = /^\W*(?:all|any|every(?:one|body|thing))?\W*$/i
/** What a search engine would take for the same thing. */
const SYNONYMS: [RegExp, string][] = [
  [/chief financ\w+ officer/g, 'cfo'],
  [/front desk/g, 'receptionist'],
  [/\bmice\b/g, 'mouse'],
  [/\b(?:employees|staff|workforce)\b/g, 'headcount'],
  [/\b(?:residents|inhabitants)\b/g, 'population'],
  [/\bkron(?:e|er|a|or)\b/g, 'exchange'],
]

function wordsOf(text: string): string[] {
  const plain = SYNONYMS.reduce(
    (words, [said, meant]) => words.replace(said, meant),
    text.toLowerCase(),
  )
  const words = plain.match(/[\p{L}\p{N}]+/gu) ?? []
  return words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=...)s$/, ''))
}

const stemOf = (word: string): string => word.replace(/(?<=.{5})(?:ing|ed|e)$/, '')

/** Another spelling or form of one word, as `license` is of `licence`. Numbers must be exact. */
function isAkin(a: string, b: string): boolean {
  if (a === b) return true
  if (/\d/.test(a + b) || Math.min(a.length, b.length) < 5) return false
  return a.startsWith(b) || b.startsWith(a) || distance(stemOf(a), stemOf(b)) <= 1
}

/**
 * The items that share the most words with the query, and then the best for the words that are
 * left, since one query may ask for two things. Any sensible wording finds them.
 */
export function search<T>(items: readonly T[], query: string, textOf: (item: T) => string): T[] {
  if (EVERYTHING.test(query)) return [...items]
  const found = new Set<T>()
  for (let wanted = [...new Set(wordsOf(query))]; ; ) {
    const shared = items.map((item) => {
      const own = wordsOf(textOf(item))
      return wanted.filter((word) => own.some((other) => isAkin(word, other)))
    })
    const most = Math.max(0, ...shared.map(({ length }) => length))
    if (most === 0) return [...found]
    for (const [at, item] of items.entries()) if (shared[at]?.length === most) found.add(item)
    const served = shared.filter(({ length }) => length === most).flat()
    wanted = wanted.filter((word) => !served.includes(word))
  }
}
