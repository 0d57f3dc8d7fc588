import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { reportOf } from '../../src/settings/suite-registry.ts'
import type { MetricTable } from '../../src/settings/traits.ts'
import { formatDuration } from '../../src/text/format.ts'
import { formatFigure, type SpeedRow, speedRows } from '../speed-rows.ts'
import { type Block, type Section, section } from './blocks.ts'

export function speedSection(record: RunRecord): Section[] {
  const rows = speedRows(record)
  const loadTimeMs = record.launch?.loadTimeMs
  return section(
    'Speed',
    !!loadTimeMs && `The server was ready in ${formatDuration(loadTimeMs)}.`,
    ...[...groupBy(rows, ({ trials }) => trials[0].suite)].flatMap(([suite, own]) => {
      const { tables = [everyMetric(own)], counts = [] } = reportOf(suite)
      return tables.flatMap((table) => tableBlocks(own, table, counts))
    }),
    ...acceptanceBlocks(rows.filter((row) => row.acceptanceByPosition.length > 0)),
  )
}

function everyMetric(rows: readonly SpeedRow[]): MetricTable {
  const entries = rows.flatMap(({ trials }) => trials.flatMap((one) => Object.entries(one.metrics)))
  const names = entries.flatMap(([name, value]) => (typeof value === 'number' ? name : []))
  return { corner: 'Load', columns: Object.fromEntries(names.map((name) => [name, [name]])) }
}

function tableBlocks(
  all: readonly SpeedRow[],
  { title, corner, columns }: MetricTable,
  counts: string[],
): Block[] {
  const cells = Object.values(columns)
  const show = (row: SpeedRow, name: string): string => {
    const value = row.metric(name)
    return counts.includes(name) && Number.isInteger(value) ? String(value) : formatFigure(value)
  }
  const rows = all
    .filter((row) => cells.flat().some((name) => row.metric(name) !== null))
    .map((row) => [
      row.scenario,
      ...cells.map((names) => names.map((name) => show(row, name)).join(' / ')),
    ])
  const table: Block = { type: 'table', head: [corner, ...Object.keys(columns)], rows }
  return title && rows.length > 0 ? [{ type: 'heading', text: title }, table] : [table]
}

function acceptanceBlocks(rows: readonly SpeedRow[]): Block[] {
  const length = Math.max(0, ...rows.map((row) => row.acceptanceByPosition.length))
  const steps = Array.from({ length }, (_, position) => String(position))
  const series = rows.map(({ scenario, acceptanceByPosition }) => ({
    name: scenario,
    values: acceptanceByPosition.map((share) => share * 100),
  }))
  return [
    {
      type: 'table',
      head: ['Accepted at position, %', ...series.map(({ name }) => name)],
      rows: steps.map((step, at) => [
        step,
        ...series.map(({ values }) => ({
          text: values[at]?.toFixed(1) ?? '',
          // Only HTML has another chart, and more bars than this do not fit side by side.
          bar: series.length <= 3 ? values[at] : undefined,
        })),
      ]),
    },
    {
      type: 'lines',
      title: 'Acceptance by position, % of drafts',
      xTitle: 'draft position',
      steps,
      series,
    },
  ]
}
