import { oneLine } from '../../src/text/printable.ts'
import { type Block, hasContent, type Page, simulatedNotice } from '../page/blocks.ts'
import { drawIntervals } from '../page/text-charts.ts'
import { terminalTable } from '../terminal/page-table.ts'
import { indent, type Style } from '../terminal/style.ts'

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
