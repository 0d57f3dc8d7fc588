import { oneLine } from '../../src/text/printable.ts'
import { renderTable } from '../terminal/table.ts'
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

const HALF_WIDTH = 15

/** The chart in characters, for a terminal or a code block. */
export function drawIntervals(chart: IntervalChart): string {
  const reach = reachOf(chart)
  const rows = chart.groups.flatMap(({ label, marks }) =>
    marks.map((mark, index) => {
      const [low = 0, middle, high = 0] = placeMark(mark, reach).map((share) =>
        Math.round(share * 2 * HALF_WIDTH),
      )
      const track = Array.from({ length: 2 * HALF_WIDTH + 1 }, (_, at) => {
        const inside = at >= low && at <= high
        if (at === middle) return '●'
        if (at === HALF_WIDTH) return inside ? '┼' : '│'
        return inside ? '─' : ' '
      })
      return [oneLine(index === 0 ? label : ''), oneLine(mark.series), track.join(''), mark.text]
    }),
  )
  const axis = `${`-${reach}`.padEnd(HALF_WIDTH)}0${`+${reach}`.padStart(HALF_WIDTH)}`
  return renderTable([['', '', axis], ...rows], 4)
}
