import type { Column } from '../../src/compare/compare-runs.ts'
import { findMismatch } from '../../src/compare/questions.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { reportOf } from '../../src/settings/suite-registry.ts'
import { type SpeedRow, speedRows } from '../speed-rows.ts'

interface ComparedFigure {
  suite: string
  load: string
  metric: string
  heading: string
  /** One for each column. `change` is from the reference, in percent. */
  cells: { value: number | null; change: number | null }[]
}

type Timed = Pick<Column, 'record' | 'against'>

/** Each headline figure of each load, where any run has it. */
export function speedFigures(columns: readonly Timed[]): ComparedFigure[] {
  const timed = new Map(columns.map(({ record }) => [record, speedRows(record)]))
  const rowOf = (record: RunRecord, load: string): SpeedRow | undefined =>
    timed.get(record)?.find(({ scenario }) => scenario === load)
  const loads = new Map(
    [...timed.values()].flat().map(({ scenario, trials }) => [scenario, trials[0].suite]),
  )

  const cellOf = ({ record, against }: Timed, load: string, metric: string) => {
    const [own, other] = [rowOf(record, load), against && rowOf(against.record, load)]
    const [value, before] = [own?.metric(metric) ?? null, other?.metric(metric)]
    if (!against || !own || !other || value === null || !before) return { value, change: null }
    const mismatch = findMismatch([against.record, other.trials[0]], [record, own.trials[0]])
    return { value, change: mismatch ? null : (value / before - 1) * 100 }
  }
  return [...loads]
    .flatMap(([load, suite]) =>
      Object.entries(reportOf(suite).headline ?? {}).map(([metric, heading]) => ({
        suite,
        load,
        metric,
        heading,
        cells: columns.map((column) => cellOf(column, load, metric)),
      })),
    )
    .filter(({ cells }) => cells.some(({ value }) => value !== null))
}
