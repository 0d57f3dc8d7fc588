import { groupBy } from '../../src/group-by.ts'

/** The half-open stretches of both texts that are still to be matched. */
type MatchRange = [aStart: number, aEnd: number, bStart: number, bEnd: number]

/** From this length on, difflib's "autojunk" keeps common characters from starting a match. */
const AUTOJUNK_LENGTH = 200

/**
 * Python's `difflib.SequenceMatcher(None, a, b).ratio()`: twice the matched share of both texts,
 * in code points. It is not symmetric.
 */
export function sequenceRatio(first: string, second: string): number {
  const [a, b] = [[...first], [...second]]
  if (a.length + b.length === 0) return 1
  const places = placesIn(b)
  const spans: MatchRange[] = [[0, a.length, 0, b.length]]
  let matched = 0
  for (let span = spans.pop(); span; span = spans.pop()) {
    const [aStart, aEnd, bStart, bEnd] = span
    const { i, j, size } = longestMatch(a, b, places, span)
    if (size === 0) continue
    matched += size
    spans.push([aStart, i, bStart, j], [i + size, aEnd, j + size, bEnd])
  }
  return (2 * matched) / (a.length + b.length)
}

function placesIn(b: string[]): Map<string, number[]> {
  const places = groupBy(b.keys(), (j) => b[j] ?? '')
  if (b.length < AUTOJUNK_LENGTH) return places
  const most = Math.floor(b.length / 100) + 1
  return new Map([...places].filter(([, found]) => found.length <= most))
}

/** Of equally long matches, the one that starts first in `a`, and then first in `b`. */
function longestMatch(
  a: string[],
  b: string[],
  places: Map<string, number[]>,
  [aStart, aEnd, bStart, bEnd]: MatchRange,
): { i: number; j: number; size: number } {
  let [i, j, size] = [aStart, bStart, 0]
  let runs = new Map<number, number>()
  for (let at = aStart; at < aEnd; at++) {
    const longer = new Map<number, number>()
    for (const place of places.get(a[at] ?? '') ?? []) {
      if (place >= bEnd) break
      if (place < bStart) continue
      const run = (runs.get(place - 1) ?? 0) + 1
      longer.set(place, run)
      if (run > size) [i, j, size] = [at - run + 1, place - run + 1, run]
    }
    runs = longer
  }
  // Common characters join a match at its ends, even a match that is empty so far.
  while (i > aStart && j > bStart && a[i - 1] === b[j - 1]) [i, j, size] = [i - 1, j - 1, size + 1]
  while (i + size < aEnd && j + size < bEnd && a[i + size] === b[j + size]) size++
  return { i, j, size }
}
