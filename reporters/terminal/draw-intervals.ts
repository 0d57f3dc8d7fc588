import { oneLine } from '../../src/text/printable.ts'
import type { IntervalChart } from '../page/blocks.ts'
import { placeMark, reachOf } from '../page/intervals.ts'
import { renderTable } from './table.ts'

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
