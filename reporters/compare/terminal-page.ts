import { oneLine } from '../../src/text/printable.ts'
import {
  type Block,
  hasContent,
  type Page,
  richCell,
  simulatedNotice,
  type Table,
} from '../page/blocks.ts'
import { drawIntervals } from '../page/text-charts.ts'
import { indent, paint, type Style } from '../terminal/style.ts'
import { renderTable, widthOf } from '../terminal/table.ts'

/** A page upside down: the findings come last, where a terminal leaves them in view. */
export function terminalPage(page: Page, style: Style): string {
  const { bold, yellow } = style.colors
  const under = (heading: string, blocks: Block[]): string => {
    const body = blocks.filter(hasContent).map((block) => renderBlock(block, style))
    return [heading, ...body.map((text) => indent(text))].join('\n')
  }
  const notice = simulatedNotice(page)
  return [
    ...page.sections.toReversed().map(({ title, blocks }) => under(bold(title), blocks)),
    under(bold(page.title), page.lead),
    ...(notice ? [yellow(oneLine(notice))] : []),
  ].join('\n\n')
}

function renderBlock(block: Block, style: Style): string {
  if (block.type === 'table') return terminalTable(block, style)
  if (block.type === 'intervals') return `${style.colors.dim(block.title)}\n${drawIntervals(block)}`
  if (block.type === 'list') return block.items.map(oneLine).join('\n')
  if (block.type === 'lines') return ''
  const text = oneLine(block.text)
  if (block.type === 'heading') return style.colors.underline(text)
  return block.type === 'note' ? style.colors.dim(text) : text
}

export function terminalTable({ head, rows, left = 1, figures }: Table, style: Style): string {
  const table = [head, ...rows].map((row) =>
    row.map((cell, at) => {
      const { text, note, strong, tone, indent } = richCell(cell)
      const words = oneLine(text).padStart(figures && at > 0 ? '100.0'.length : 0)
      const plain = `${indent ? '  ' : ''}${strong ? style.colors.bold(words) : words}${note ? `  ${oneLine(note)}` : ''}`
      return tone ? paint(tone, plain, style) : plain
    }),
  )
  return fold(table, style.width - 2)
    .map((part) => renderTable(part, left))
    .join('\n\n')
}

/** Splits a table that is too wide into parts, each with the first column. */
function fold(table: string[][], width: number): string[][][] {
  const widths = (table[0] ?? []).map((_, at) =>
    Math.max(...table.map((row) => widthOf(row[at] ?? ''))),
  )
  const parts: number[][] = []
  let room = 0
  for (const [at, columnWidth] of [...widths.entries()].slice(1)) {
    if (columnWidth + 2 > room) {
      parts.push([0])
      room = width - (widths[0] ?? 0)
    }
    parts.at(-1)?.push(at)
    room -= columnWidth + 2
  }
  return parts.map((kept) => table.map((row) => kept.map((at) => row[at] ?? '')))
}
