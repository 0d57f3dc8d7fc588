/** A prompt length at which the climb checks the server. */
export interface Rung {
  tokens: number
  /** The power of two that it is just past. */
  past?: number
  isTop?: true
}

const FIRST_POWER = 2048
/** Where the climb ends on a server that does not tell its window. */
const BLIND_TOP = 42_000
/** Sizes are planned from the server's count of the turn before, and come out this near. */
const marginAt = (tokens: number): number => Math.max(160, Math.round(0.015 * tokens))

/** Either side of each power of two, and the end of the window less room for a reply. */
export function rungsOf(window: number | null | undefined): Rung[] {
  const top = window ? Math.floor(0.99 * window - Math.min(window / 6, 2048)) : BLIND_TOP
  const rungs: Rung[] = []
  for (let power = FIRST_POWER; power + 2 * marginAt(power) < top; power *= 2) {
    const margin = marginAt(power)
    rungs.push({ tokens: power - margin }, { tokens: power + margin, past: power })
  }
  return [...rungs, { tokens: top, isTop: true }]
}
