import { distance } from 'fastest-levenshtein'

/** The candidate that `typed` most likely misspells, if any is close enough. */
export function nearest(
  typed: string,
  candidates: readonly string[],
  maxEdits = Math.max(2, Math.floor(typed.length / 3)),
): string | undefined {
  let best: string | undefined
  let bestEdits = maxEdits + 1
  for (const candidate of candidates) {
    const edits = distance(typed.toLowerCase(), candidate.toLowerCase())
    if (edits < bestEdits) [best, bestEdits] = [candidate, edits]
  }
  return best
}

/** ` Did you mean X?`, or nothing when no candidate is close. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const best = nearest(typed, candidates)
  return best === undefined ? '' : ` Did you mean ${best}?`
}
