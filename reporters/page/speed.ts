import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { traitsOf } from '../../src/settings/suite-registry.ts'
import { formatDuration } from '../../src/text/format.ts'
import { averageTrials, formatFigure, type SpeedRow, speedRows } from '../speed-rows.ts'
import { type Block, type Section, section } from './blocks.ts'

type Columns = [heading: string, metric: string][]

const THROUGHPUT: Columns = [
  ['Completed', 'completed'],
  ['Failed', 'failed'],
  ['Requests/s', 'request_throughput'],
  ['Prefill tok/s', 'prefill_throughput'],
  ['Output tok/s', 'output_throughput'],
  ['Total tok/s', 'total_token_throughput'],
]
const SPECULATION: Columns = [
  ['Acceptance rate, %', 'spec_decode_acceptance_rate'],
  ['Acceptance length', 'spec_decode_acceptance_length'],
]
const COUNTS = ['completed', 'failed']

export function speedSection(record: RunRecord): Section[] {
  const rows = speedRows(record)
  const loadTimeMs = record.launch?.loadTimeMs
  const speculating = rows.filter((row) => row.metric('spec_decode_acceptance_rate') !== null)
  return section(
    'Speed',
    !!loadTimeMs && `The server was ready in ${formatDuration(loadTimeMs)}.`,
    ...ownFigures(record),
    figures(rows, THROUGHPUT),
    {
      type: 'table',
      head: ['Mean / median / P99, ms', 'TTFT', 'TPOT', 'ITL', 'End to end'],
      rows: rows.map((row) => [
        row.scenario,
        ...['ttft', 'tpot', 'itl', 'e2el'].map((name) =>
          ['mean', 'median', 'p99']
            .map((of) => formatFigure(row.metric(`${of}_${name}_ms`)))
            .join(' / '),
        ),
      ]),
    },
    speculating.length > 0 && { type: 'heading', text: 'Speculative decoding' },
    figures(speculating, SPECULATION),
    ...acceptanceBlocks(rows.filter((row) => row.acceptanceByPosition.length > 0)),
  )
}

/** A timed suite that is no load test has metrics of its own, which are shown under their names. */
function ownFigures(record: RunRecord): Block[] {
  const timed = record.cases.filter(
    ({ suite, metrics }) => traitsOf(suite, record).timed && !('completed' in metrics),
  )
  return [...groupBy(timed, ({ suite }) => suite).values()].flatMap((cases) => {
    const names = cases.flatMap(({ metrics }) =>
      Object.keys(metrics).filter((name) => typeof metrics[name] === 'number'),
    )
    const columns: Columns = [...new Set(names)].map((name) => [name, name])
    return columns.length > 0 ? figures(averageTrials(cases), columns) : []
  })
}

function figures(rows: readonly SpeedRow[], columns: Columns): Block {
  const show = (value: number | null, metric: string): string =>
    COUNTS.includes(metric) && Number.isInteger(value) ? String(value) : formatFigure(value)
  return {
    type: 'table',
    head: ['Load', ...columns.map(([heading]) => heading)],
    rows: rows.map((row) => [
      row.scenario,
      ...columns.map(([, metric]) => show(row.metric(metric), metric)),
    ]),
  }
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
