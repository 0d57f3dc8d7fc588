import type { CaseResult } from '../../src/run/result.ts'
import { shorten } from '../../src/text/format.ts'
import { type Block, type Cell, capList, firstOf, richCell, type Table } from '../page/blocks.ts'
import { intervalChart, lineChart } from './charts.ts'
import { html, type Markup } from './markup.ts'

/** The element id of each case that the page lists. */
export type Anchors = ReadonlyMap<CaseResult, string>

const MAX_ROWS = 300
const MAX_TEXT = 2000

export function htmlBlock(block: Block, anchors: Anchors): Markup {
  switch (block.type) {
    case 'text':
      return html`<p>${shorten(block.text, MAX_TEXT)}</p>`
    case 'note':
      return html`<p class="note">${block.text}</p>`
    case 'heading': {
      const anchor = block.about && anchors.get(block.about)
      return html`<h3 class="${block.tone}">${anchor ? html`<a href="#${anchor}">${block.text}</a>` : block.text}</h3>`
    }
    case 'code':
      return html`${block.label && html`<p class="note">${block.label}</p>`}<pre class="command">${block.text}</pre>`
    case 'list':
      return html`<ul>${capList(block.items, MAX_ROWS).map((item) => html`<li>${shorten(item, MAX_TEXT)}</li>`)}</ul>`
    case 'table':
      return htmlTable(block, anchors)
    case 'lines':
      return lineChart(block)
    case 'intervals':
      return intervalChart(block)
  }
}

function htmlTable({ head, rows, left = 1, heat, figures }: Table, anchors: Anchors): Markup {
  const [shown, rest] = firstOf(rows, MAX_ROWS)
  const side = (at: number): string => (at < left ? 'left' : 'right')
  const renderRow = (row: Cell[]): Markup =>
    html`<tr>${row.map((cell, at) => {
      const { text, tone, indent, strong } = richCell(cell)
      const long = text.length > 32 && 'long'
      const classes = [side(at), tone, long, indent && 'indent', strong && 'strong'].filter(Boolean)
      const content = cellContent(cell, anchors)
      return at === 0
        ? html`<th scope="row" class="${classes.join(' ')}">${content}</th>`
        : html`<td class="${classes.join(' ')}">${content}</td>`
    })}</tr>`
  const header = head.some(Boolean)
    ? html`<thead><tr>${head.map((text, at) => html`<th scope="col" class="${side(at)}">${text}</th>`)}</tr></thead>`
    : undefined
  return html`<div class="scroll"><table class="${heat && 'heat'}${figures && 'figures'}">${header}
    <tbody>${shown.map(renderRow)}</tbody></table></div>${rest && html`<p class="note">${rest}</p>`}`
}

function cellContent(cell: Cell, anchors: Anchors): Markup {
  const { text, note, bar, about } = richCell(cell)
  const anchor = about && anchors.get(about)
  const shown = shorten(text, MAX_TEXT)
  const label = about && `${about.id}: ${about.cause ?? about.outcome}`
  const words = anchor
    ? html`<a href="#${anchor}" title="${label}" aria-label="${label}">${shown}</a>`
    : shown
  const figure =
    typeof bar === 'number'
      ? html`<span class="bar" aria-hidden="true"><i style="width:${bar}%"></i></span><span class="figure">${words}</span>`
      : html`<span>${words}</span>`
  return html`${figure}${note && html` <small>${note}</small>`}`
}
