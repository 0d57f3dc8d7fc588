import { oneLine, printable } from '../../src/text/printable.ts'
import { MARKS } from '../facts.ts'
import {
  type Block,
  type Page,
  richCell,
  type Section,
  simulatedNotice,
  type Table,
} from '../page/blocks.ts'
import { bar } from './bars.ts'
import { drawIntervals } from './draw-intervals.ts'
import { renderFolded } from './fold-table.ts'
import { createStyle, indent, paint, type Style, type TerminalOptions } from './style.ts'

/** A page upside down: the verdict comes last, where a terminal leaves it in view. */
export function terminalPage(page: Page, options?: TerminalOptions): string {
  const style = createStyle(options)
  const { bold, yellow } = style.colors
  const title = bold(oneLine(page.title))
  const notice = !page.subtitle.startsWith('simulated') && simulatedNotice(page)
  const verdict = [
    `${page.tone ? paint(page.tone, title, style) : title} · ${oneLine(page.subtitle)}`,
    renderBlocks(page.lead, style),
    notice && indent(yellow(oneLine(notice))),
  ]
  const sections = page.sections.filter(({ reference }) => !reference).toReversed()
  return [terminalSections(sections, options), verdict.filter(Boolean).join('\n')]
    .filter(Boolean)
    .join('\n\n')
}

export function terminalSections(sections: readonly Section[], options?: TerminalOptions): string {
  const style = createStyle(options)
  return sections
    .map(
      ({ title, blocks }) => `${style.colors.bold(oneLine(title))}\n${renderBlocks(blocks, style)}`,
    )
    .join('\n\n')
}

function renderBlocks(blocks: readonly Block[], style: Style): string {
  const shown = blocks.filter((block) => block.type !== 'lines')
  const firstHeading = shown.findIndex(({ type }) => type === 'heading')
  const texts = shown.map((block, at) => {
    const isHeading = block.type === 'heading'
    const apart =
      at > 0 &&
      ((isHeading && !block.tight) || (block.type === 'table' && shown[at - 1]?.type === 'table'))
    const closes = block.type === 'note' && at === shown.length - 1
    const depth = firstHeading >= 0 && at > firstHeading && !isHeading && !closes ? 4 : 2
    const text = renderBlock(block, { ...style, width: style.width - depth })
    return (apart ? '\n' : '') + indent(text, depth)
  })
  return texts.join('\n')
}

function renderBlock(block: Exclude<Block, { type: 'lines' }>, style: Style): string {
  const { bold, dim } = style.colors
  switch (block.type) {
    case 'text':
      return oneLine(block.text)
    case 'note':
      return dim(oneLine(block.text))
    case 'heading':
      return (
        (block.tone ? `${paint(block.tone, MARKS[block.tone], style)} ` : '') +
        bold(oneLine(block.text))
      )
    case 'code':
      return (block.label ? dim(`${oneLine(block.label)}: `) : '') + printable(block.text)
    case 'list':
      return block.items.map(oneLine).join('\n')
    case 'table':
      return renderTable(block, style)
    case 'intervals':
      return `${dim(block.title)}\n${drawIntervals(block)}`
  }
}

function renderTable({ head, rows, left = 1, figures }: Table, style: Style): string {
  const table = (head.some(Boolean) ? [head, ...rows] : rows).map((row) =>
    row.map((cell, at) => {
      const { text, note, strong, tone, indent, bar: value } = richCell(cell)
      const drawn = typeof value === 'number' && `${style.colors.cyan(bar(value / 100, 20))} `
      const words = oneLine(text).padStart(drawn || (figures && at > 0) ? '100.0'.length : 0)
      const plain = `${indent ? '  ' : ''}${drawn || ''}${strong ? style.colors.bold(words) : words}${note ? `  ${oneLine(note)}` : ''}`
      return tone ? paint(tone, plain, style) : plain
    }),
  )
  return renderFolded(table, style.width, left)
}
