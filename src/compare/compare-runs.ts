import type { RunRecord, Score } from '../run/record.ts'
import { scoreOf } from '../run/score.ts'
import { type Difference, differenceOf, type Pairing, pairRuns } from './pair-runs.ts'
import {
  type DepthShift,
  probabilityShifts,
  type ShiftSummary,
  summariseShifts,
} from './probability-shifts.ts'
import { isInSlice, type Slice, slicesOf } from './slices.ts'

/** A run to compare. `reference` is the record of another entrant. */
export interface Entrant {
  record: RunRecord
  reference?: RunRecord
}

export interface Column {
  /** Unique among the columns. */
  name: string
  record: RunRecord
  against?: Pairing & { name: string; record: RunRecord; shifts: DepthShift[] }
}

export interface MatrixCell extends Score {
  skipped: number
  difference?: Difference
  /** For a suite that keeps token probabilities, which its score says nothing of. */
  shift?: ShiftSummary
}

export interface Comparison {
  columns: Column[]
  /** Each row has a cell for each column. */
  rows: { slice: Slice; cells: MatrixCell[] }[]
  /** What the reader should know about the choice of runs. */
  notes: string[]
}

export function compareRuns(entrants: readonly Entrant[], notes: string[] = []): Comparison {
  const records = entrants.map(({ record }) => record)
  const columns = entrants.map(({ record, reference }): Column => {
    const name = nameOf(record, records)
    if (!reference) return { name, record }
    const pairing = pairRuns(reference, record)
    const shifts = probabilityShifts(pairing)
    const against = { name: nameOf(reference, records), record: reference, ...pairing, shifts }
    return { name, record, against }
  })
  const rows = slicesOf(records).map((slice) => ({
    slice,
    cells: columns.map((column) => cellOf(column, slice)),
  }))
  return { columns, rows, notes }
}

function cellOf({ record, against }: Column, slice: Slice): MatrixCell {
  const cases = record.cases.filter((result) => isInSlice(result, slice))
  const pairs = [...(against?.pairs.values() ?? [])]
  return {
    ...scoreOf(cases),
    skipped: cases.filter(({ outcome }) => outcome === 'skipped').length,
    difference: differenceOf(pairs.filter(({ after }) => isInSlice(after.first, slice))),
    shift: summariseShifts(against?.shifts.filter(({ suite }) => suite === slice.suite) ?? []),
  }
}

/** The target's name. Runs of one target are told apart by a short label, or else by their ids. */
function nameOf(record: RunRecord, records: readonly RunRecord[]): string {
  const namesakes = records.filter(({ target }) => target === record.target)
  if (namesakes.length === 1) return record.target
  const key = Object.keys(namesakes[0]?.settings.label ?? {}).find((key) => {
    const values = namesakes.map(({ settings }) => settings.label?.[key])
    return new Set(values.filter((value) => value && value.length <= 24)).size === namesakes.length
  })
  const suffix = key ? `${key}=${record.settings.label?.[key]}` : record.id.slice(-6)
  return `${record.target} ${suffix}`
}
