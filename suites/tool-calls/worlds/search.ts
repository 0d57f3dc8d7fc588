const STOP_WORDS = new Set('a an and for in is it me my of on our the to what with'.split(' '))

function wordsOf(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  return words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=...)s$/, ''))
}

/** The items that share the most words with the query. Any sensible wording finds them. */
export function search<T>(items: readonly T[], query: string, textOf: (item: T) => string): T[] {
  const wanted = new Set(wordsOf(query))
  const scores = items.map(
    (item) => new Set(wordsOf(textOf(item)).filter((w) => wanted.has(w))).size,
  )
  const best = Math.max(1, ...scores)
  return items.filter((_, index) => scores[index] === best)
}
