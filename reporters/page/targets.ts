import type { RunRecord } from '../../src/run/record.ts'
import { formatDuration } from '../../src/text/format.ts'
import { formatScore } from '../facts.ts'
import { formatFigure } from '../speed-rows.ts'
import { type Cell, note, type Section, section, type Table } from './blocks.ts'
import { speedFigures } from './speed-figures.ts'
import { verdictOf } from './verdict.ts'

/** Load time, speed and score, with a column for each target. One target has no such section. */
export function targetsSection(records: readonly RunRecord[]): Section[] {
  if (records.length < 2) return []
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
  const table: Table = {
    type: 'table',
    head: [
      '',
      ...records.map(({ target, simulated }) => `${target}${simulated ? ' (simulated)' : ''}`),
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
  return section('Targets', table, note('For differences with intervals: npx tool-eval compare'))
}
