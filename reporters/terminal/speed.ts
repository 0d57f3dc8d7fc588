import type { RunRecord } from '../../src/run/record.ts'
import { formatDuration } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { formatFigure, type SpeedRow, speedRows } from '../speed-rows.ts'
import { bar } from './bars.ts'
import { indent, type Style } from './style.ts'
import { renderTable, widthOf } from './table.ts'

/** Heading, unit and metric. */
const COLUMNS = [
  ['prefill', 'tok/s', 'prefill_throughput'],
  ['output', 'tok/s', 'output_throughput'],
  ['TTFT', 'ms', 'median_ttft_ms'],
  ['TTFT', 'P99', 'p99_ttft_ms'],
  ['TPOT', 'ms', 'median_tpot_ms'],
  ['TPOT', 'P99', 'p99_tpot_ms'],
  ['E2E', 'ms', 'median_e2el_ms'],
  ['E2E', 'P99', 'p99_e2el_ms'],
  ['ITL', 'ms', 'median_itl_ms'],
  ['ITL', 'P99', 'p99_itl_ms'],
] as const

export function renderSpeed(record: RunRecord, style: Style): string | undefined {
  const rows = speedRows(record)
  const loadTimeMs = record.launch?.loadTimeMs ?? null
  const lines = [
    ...(loadTimeMs === null ? [] : [`The server was ready in ${formatDuration(loadTimeMs)}.`]),
    ...(rows.length > 0 ? [renderLoads(rows, style)] : []),
    ...rows.flatMap(renderAcceptance),
  ]
  return lines.length > 0 ? `${style.colors.bold('Speed')}\n${indent(lines.join('\n'))}` : undefined
}

function renderLoads(rows: SpeedRow[], { colors, width }: Style): string {
  const table = [
    ['', ...COLUMNS.map(([heading]) => heading)],
    ['', ...COLUMNS.map(([, unit]) => unit)],
    ...rows.map(({ scenario, metric }) => [
      oneLine(scenario),
      ...COLUMNS.map(([, , name]) => formatFigure(metric(name))),
    ]),
  ]
  const withColumns = (count: number): string =>
    renderTable(table.map((row) => row.slice(0, count + 1)))
  const fits = (text: string): boolean => text.split('\n').every((row) => widthOf(row) <= width - 2)
  const shown = [10, 8, 7].map(withColumns).find(fits) ?? withColumns(6)
  return `${shown}\n${colors.dim('Times are medians. Prefill is for one request, and output for all together.')}`
}

function renderAcceptance({ scenario, metric, acceptanceByPosition }: SpeedRow): string[] {
  const [rate, length] = ['rate', 'length'].map((name) => metric(`spec_decode_acceptance_${name}`))
  const facts = [
    typeof rate === 'number' && `${rate.toFixed(1)}% of draft tokens accepted`,
    typeof length === 'number' && `${length.toFixed(2)} tokens a step`,
  ].filter(Boolean)
  if (facts.length === 0) return []
  const chart = acceptanceByPosition.map((share, at) => [
    `position ${at}`,
    bar(share, 30),
    `${(share * 100).toFixed(1)}%`,
  ])
  const heading = `\nSpeculation in ${oneLine(scenario)}: ${facts.join(', ')}`
  return chart.length > 0 ? [heading, indent(renderTable(chart, 2))] : [heading]
}
