import { shorten } from '../../src/text/format.ts'
import {
  type Block,
  type Cell,
  capList,
  firstOf,
  type Page,
  richCell,
  simulatedNotice,
  type Table,
} from '../page/blocks.ts'
import { bar } from '../terminal/bars.ts'
import { drawIntervals } from '../terminal/draw-intervals.ts'
import { codeBlock, markdownText } from './markdown-text.ts'

/** GitHub refuses a comment of over 65,536 characters. */
const MAX_CHARACTERS = 60_000
const MAX_ROWS = 100
const MAX_ITEMS = 40
const MAX_TEXT = 600

const ICONS = { pass: '✅', partial: '⚠️', fail: '❌', error: '⚠️', skipped: '⚠️' }

export function markdownPage(page: Page): string {
  const { title, tone, subtitle, lead, sections } = page
  const notice = simulatedNotice(page)
  const parts = [
    `## ${tone ? `${ICONS[tone]} ` : ''}${markdownText(title)}`,
    ...(notice ? [`> **${markdownText(notice)}**`] : []),
    markdownText(subtitle),
    ...lead.map(renderBlock),
    ...sections.flatMap(({ title, blocks }) => [
      `### ${markdownText(title)}`,
      ...blocks.map(renderBlock),
    ]),
  ].filter(Boolean)
  // Whole blocks are left out, since a cut through a code block would set its text loose.
  let room = MAX_CHARACTERS
  const kept = parts.filter((part) => {
    if (part.length > room) return false
    room -= part.length + 2
    return true
  })
  if (kept.length < parts.length) kept.push('Some parts did not fit. The HTML report has them.')
  return `${kept.join('\n\n')}\n`
}

function renderBlock(block: Block): string {
  switch (block.type) {
    case 'text':
    case 'note':
      return line(block.text)
    case 'heading':
      return `#### ${block.tone ? `${ICONS[block.tone]} ` : ''}${line(block.text)}`
    case 'code':
      return (block.label ? `${line(block.label)}:\n\n` : '') + codeBlock(block.text)
    case 'list':
      return capList(block.items, MAX_ITEMS)
        .map((item) => `- ${line(item)}`)
        .join('\n')
    case 'table':
      return renderTable(block)
    case 'intervals':
      return `${line(block.title)}\n\n${codeBlock(drawIntervals(block))}`
    case 'lines':
      return ''
  }
}

function line(text: string): string {
  return markdownText(shorten(text, MAX_TEXT))
}

function renderTable({ head, rows, left = 1, heat }: Table): string {
  const [shown, rest] = firstOf(rows, MAX_ROWS)
  const isLeft = (at: number): boolean =>
    at < left || richCell(rows[0]?.[at] ?? '').bar !== undefined
  const lines = [
    head.map(line),
    head.map((_, at) => (isLeft(at) ? ':--' : heat ? ':-:' : '--:')),
    ...shown.map((row) => row.map(renderCell)),
  ]
  const table = lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')
  return rest ? `${table}\n\n${rest}` : table
}

function renderCell(cell: Cell): string {
  const { text, note, strong, indent, bar: value } = richCell(cell)
  const drawn = typeof value === 'number' && `\`${bar(value / 100, 20)}\``
  const lines = shorten(text, MAX_TEXT).trim().split('\n').map(markdownText).join('<br>')
  const words = strong && lines ? `**${lines}**` : lines
  return (
    (indent ? '&emsp;' : '') +
    [drawn, words, note && `&ensp;${line(note)}`].filter(Boolean).join(' ')
  )
}
