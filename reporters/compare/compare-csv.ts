import type { Comparison } from '../../src/compare/compare-runs.ts'
import { stateOf } from '../../src/compare/probability-shifts.ts'
import { round } from '../../src/stats/summary.ts'
import { type CsvValue, csvText } from '../csv/csv-text.ts'
import { speedFigures } from '../page/speed-figures.ts'
import { gapOf } from './matrix.ts'

const FIELDS = [
  'name',
  'run',
  'simulated',
  'suite',
  'by',
  'part',
  'measure',
  'value',
  'scored',
  'total',
  'reference',
  'pairs',
  'difference',
  'low',
  'high',
  'detectable',
  'verdict',
]

/** A row for each cell of the matrix, speed figure and depth: the shape that plotting tools take. */
export function compareCsv({ columns, rows }: Comparison): string {
  const figures = speedFigures(columns)
  const lines = columns.flatMap(({ name, record, against }, at) => {
    const scores = rows.flatMap(({ slice, cells }) => {
      const cell = cells[at]
      if (!cell) return []
      const { points = 0, margin = null, verdict, ...rest } = cell.difference ?? {}
      const unpaired = against && 'unpaired'
      return {
        suite: slice.suite,
        by: slice.by,
        part: slice.value,
        measure: 'score',
        value: cell.score,
        scored: cell.scored,
        total: cell.total,
        ...rest,
        difference: verdict && points,
        low: margin && points - margin,
        high: margin && points + margin,
        verdict: cell.score === null ? gapOf(cell) : (cell.shift?.state ?? verdict ?? unpaired),
      }
    })
    const speeds = figures.map(({ suite, load, metric, cells }) => ({
      suite,
      by: 'load',
      part: load,
      measure: metric,
      value: cells[at]?.value,
    }))
    const shifts = (against?.shifts ?? []).map((found) => ({
      suite: found.suite,
      by: 'depth',
      part: found.depth,
      measure: 'kl',
      value: found.shift?.kl,
      pairs: found.shift?.prompts,
      low: found.shift?.low,
      high: found.shift?.high,
      verdict: found.shift ? stateOf(found) : 'unpaired',
    }))
    const shared = { name, run: record.id, simulated: record.simulated, reference: against?.name }
    return [...scores, ...speeds, ...shifts].map(
      (line): Record<string, CsvValue> => ({ ...shared, ...line }),
    )
  })
  const tidy = (value: CsvValue): CsvValue => (typeof value === 'number' ? round(value, 4) : value)
  return csvText([FIELDS, ...lines.map((line) => FIELDS.map((field) => tidy(line[field])))])
}
