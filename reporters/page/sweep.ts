import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { formatCount, formatPercent, plural } from '../../src/text/format.ts'
import { describeSweep } from '../facts.ts'
import { cellText, sweepGrid, worstOutcome } from '../sweep-grid.ts'
import { type Cell, note, type Section, section } from './blocks.ts'

/** Beyond this many scenarios, those that passed at every level are only counted. */
const MAX_QUIET_ROWS = 20

export function sweepSection(record: RunRecord): Section[] {
  const { sweep, cases } = record
  if (!sweep) return []
  const { columns, rows } = sweepGrid(cases, sweep.levels)
  const eventful = rows.filter(({ cells }) => cells.some((cell) => worstOutcome(cell) !== 'pass'))
  const shown = rows.length > MAX_QUIET_ROWS ? eventful : rows
  const levels = columns.map(({ level }) => formatPercent(level))
  const tokens = columns.map(({ promptTokens: n }) => (n === null ? '?' : formatCount(n)))
  const scores = columns.map((column) => scoreOf(column.cases).score)
  const quiet = rows.length - shown.length
  return section(
    'Context pressure',
    { type: 'list', items: describeSweep(record).slice(1) },
    {
      type: 'table',
      heat: true,
      head: ['level', ...levels],
      rows: [
        ['tokens', ...tokens],
        ...shown.map(({ scenario, cells }) => [scenario, ...cells.map(heatCell)]),
        ['score', ...scores.map((score) => score?.toFixed(0) ?? '?')].map((text) => ({
          text,
          strong: true,
        })),
      ],
    },
    {
      type: 'lines',
      title: 'Score against context length',
      xTitle: 'prompt tokens',
      steps: tokens.includes('?') ? levels : tokens,
      series: [{ name: 'score', values: scores }],
    },
    note('✓ pass · ◐ partial · ✗ fail · ! error (not scored) · - skipped'),
    quiet > 0 && note(`${plural(quiet, 'scenario')} passed at every level.`),
  )
}

function heatCell(trials: CaseResult[]): Cell {
  const worst = worstOutcome(trials)
  if (!worst) return ''
  // Only a problem is a link, so the Tab key goes from one to the next.
  const about = worst === 'pass' ? undefined : trials.find(({ outcome }) => outcome === worst)
  return { text: cellText(trials, worst), tone: worst, about }
}
