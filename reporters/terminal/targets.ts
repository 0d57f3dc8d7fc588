import type { RunRecord } from '../../src/run/record.ts'
import { formatDuration } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { speedFigures } from '../compare/speed-figures.ts'
import { formatScore } from '../facts.ts'
import type { Cell, Table } from '../page/blocks.ts'
import { verdictOf } from '../page/verdict.ts'
import { formatFigure } from '../speed-rows.ts'
import { terminalTable } from './page-table.ts'
import { createStyle, indent, type TerminalOptions } from './style.ts'

/** The closing table of a run of several targets. */
export function renderTargets(
  records: readonly RunRecord[],
  options?: TerminalOptions,
): string | undefined {
  if (records.length < 2) return undefined
  const style = createStyle(options)
  const table = terminalTable(targetsTable(records), style)
  const next = style.colors.dim('For differences with intervals: npx tool-eval compare')
  return `${style.colors.bold('Targets')}\n${indent(`${table}\n${next}`)}`
}

/** Load time, speed and score, with a column for each target. */
export function targetsTable(records: readonly RunRecord[]): Table {
  const row = (label: string, cellOf: (record: RunRecord) => Cell): Cell[] => [
    label,
    ...records.map(cellOf),
  ]
  const loadTimes = row('load time', ({ launch }) =>
    launch?.loadTimeMs ? formatDuration(launch.loadTimeMs) : '?',
  )
  const figures = speedFigures(records.map((record) => ({ record })))
  const speeds = figures.map(({ load, heading, cells }) => [
    `${load} ${heading}`,
    ...cells.map(({ value }) => formatFigure(value)),
  ])
  const scores = [...new Set(records.flatMap(({ suites }) => suites))].map((suite) =>
    row(`${suite} score`, (record) => {
      const { score = null, scored, total } = record.scores.find((own) => own.suite === suite) ?? {}
      if (total === undefined) return 'not run'
      return `${formatScore(score)}${scored === total ? '' : ` (${scored}/${total})`}`
    }),
  )
  return {
    type: 'table',
    head: [
      '',
      ...records.map(({ target, simulated }) =>
        oneLine(`${target}${simulated ? ' (simulated)' : ''}`),
      ),
    ],
    rows: [
      ...(records.some(({ launch }) => launch?.loadTimeMs) ? [loadTimes] : []),
      ...speeds,
      ...scores,
      row('verdict', (record) => {
        const { word, tone } = verdictOf(record)
        return { text: word, tone }
      }),
    ],
  }
}
