import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { formatCount, formatPercent } from '../../src/text/format.ts'
import { describeSweep } from '../facts.ts'
import { sweepGrid, worstOutcome } from '../sweep-grid.ts'
import { indent, LEGEND, markOf, paint, type Style } from './style.ts'
import { renderTable, widthOf } from './table.ts'

export function renderSweep(record: RunRecord, style: Style): string | undefined {
  const { sweep, cases } = record
  if (!sweep) return undefined
  const { columns, rows } = sweepGrid(cases, sweep.levels)
  const table = [
    ['level', ...columns.map(({ level }) => formatPercent(level))],
    ['tokens', ...columns.map(({ promptTokens: n }) => (n === null ? '?' : formatCount(n)))],
    ...rows.map(({ scenario, cells }) => [
      scenario,
      ...cells.map((cell) => renderCell(cell, style)),
    ]),
    ['score', ...columns.map((column) => scoreOf(column.cases).score?.toFixed(0) ?? '?')],
  ]
  const body = [
    foldToWidth(table, style.width - 2)
      .map((part) => renderTable(part))
      .join('\n\n'),
    style.colors.dim(LEGEND),
    ...describeSweep(record),
  ]
  return `${style.colors.bold('Context pressure')}\n${indent(body.join('\n'))}`
}

function renderCell(trials: CaseResult[], style: Style): string {
  const worst = worstOutcome(trials)
  if (!worst) return ''
  if (trials.every(({ outcome }) => outcome === worst)) return markOf(worst, style)
  const passed = trials.filter(({ outcome }) => outcome === 'pass').length
  return paint(worst, `${passed}/${trials.length}${worst === 'error' ? '!' : ''}`, style)
}

/** Splits a table that is too wide into even parts, each with the first column. */
function foldToWidth(table: string[][], width: number): string[][][] {
  const widest = (cells: string[]): number => cells.reduce((max, c) => Math.max(max, widthOf(c)), 0)
  const label = widest(table.map(([first = '']) => first))
  const cell = widest(table.slice(0, 2).flatMap((row) => row.slice(1))) + 2
  const levels = (table[0]?.length ?? 1) - 1
  const parts = Math.ceil(levels / Math.max(1, Math.floor((width - label) / cell)))
  const each = Math.ceil(levels / parts)
  return Array.from({ length: parts }, (_, part) =>
    table.map(([first = '', ...rest]) => [first, ...rest.slice(part * each, (part + 1) * each)]),
  )
}
