import type { Exchange } from './types.ts'

/** The milliseconds from the first one's start to the last one's end. */
export function durationOf(...exchanges: Exchange[]): number {
  const ends = exchanges.map(({ timing }) => timing.endedAt)
  return Math.max(...ends) - Math.min(...exchanges.map(({ timing }) => timing.startedAt))
}
