import { oneLine } from '../../src/text/printable.ts'
import { richCell, type Table } from '../page/blocks.ts'
import { renderFolded } from './fold-table.ts'
import { paint, type Style } from './style.ts'

export function terminalTable({ head, rows, left = 1, figures }: Table, style: Style): string {
  const table = [head, ...rows].map((row) =>
    row.map((cell, at) => {
      const { text, note, strong, tone, indent } = richCell(cell)
      const words = oneLine(text).padStart(figures && at > 0 ? '100.0'.length : 0)
      const plain = `${indent ? '  ' : ''}${strong ? style.colors.bold(words) : words}${note ? `  ${oneLine(note)}` : ''}`
      return tone ? paint(tone, plain, style) : plain
    }),
  )
  return renderFolded(table, style.width - 2, left)
}
