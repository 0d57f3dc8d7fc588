import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { formatCount, formatPercent } from '../../src/text/format.ts'
import { describeSweep } from '../facts.ts'
import { cellText, sweepGrid, worstOutcome } from '../sweep-grid.ts'
import { renderFolded } from './fold-table.ts'
import { indent, LEGEND, paint, type Style } from './style.ts'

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
    renderFolded(table, style.width - 2),
    style.colors.dim(LEGEND),
    ...describeSweep(record),
  ]
  return `${style.colors.bold('Context pressure')}\n${indent(body.join('\n'))}`
}

function renderCell(trials: CaseResult[], style: Style): string {
  const worst = worstOutcome(trials)
  return worst ? paint(worst, cellText(trials, worst), style) : ''
}
