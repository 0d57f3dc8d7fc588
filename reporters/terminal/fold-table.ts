import widthOf from 'fast-string-width'
import { renderTable } from './table.ts'

const GAP = 2

/** Lays a table out in even parts that fit the width, each with the first column. */
export function renderFolded(table: readonly string[][], width: number, left?: number): string {
  const [label = 0, ...widths] = (table[0] ?? []).map((_, at) =>
    table.reduce((widest, row) => Math.max(widest, widthOf(row[at] ?? '')), 0),
  )
  const fewest = groupColumns(widths, width - label, widths.length)
  const even = groupColumns(widths, width - label, Math.ceil(widths.length / fewest.length))
  return (even.length === fewest.length ? even : fewest)
    .map((kept) =>
      table.map(([first = '', ...rest]) => [first, ...kept.map((at) => rest[at] ?? '')]),
    )
    .map((part) => renderTable(part, left))
    .join('\n\n')
}

/** The columns' positions, in groups that fit the room and hold no more than `most`. */
function groupColumns(widths: readonly number[], room: number, most: number): number[][] {
  const groups: number[][] = []
  let left = 0
  for (const [at, width] of widths.entries()) {
    if (width + GAP > left || groups.at(-1)?.length === most) {
      groups.push([])
      left = room
    }
    groups.at(-1)?.push(at)
    left -= width + GAP
  }
  return groups
}
