import type { IntervalChart, IntervalMark } from './blocks.ts'

const REACHES = [1, 2, 5, 10, 20, 30, 40, 50, 60, 80, 100]

/** The round number of points on each side of zero that holds every interval. */
export function reachOf({ groups }: IntervalChart): number {
  const ends = groups.flatMap(({ marks }) => marks.map((m) => Math.abs(m.value) + (m.margin ?? 0)))
  return REACHES.find((reach) => ends.every((end) => end <= reach)) ?? 100
}

/** Where a mark's low end, value and high end fall on the axis, from 0 to 1. */
export function placeMark(
  { value, margin }: IntervalMark,
  reach: number,
): [number, number, number] {
  const place = (points: number): number => Math.min(1, Math.max(0, (points / reach + 1) / 2))
  return [place(value - (margin ?? 0)), place(value), place(value + (margin ?? 0))]
}
