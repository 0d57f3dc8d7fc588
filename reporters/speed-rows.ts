import { groupBy } from '../src/group-by.ts'
import type { RunRecord } from '../src/run/record.ts'
import type { CaseResult } from '../src/run/result.ts'
import { reportOf, traitsOf } from '../src/settings/suite-registry.ts'
import { mean } from '../src/stats/summary.ts'
import { formatCount } from '../src/text/format.ts'

/** One timed load, with its trials averaged. */
export interface SpeedRow {
  scenario: string
  trials: [CaseResult, ...CaseResult[]]
  /** `null` is unknown. */
  metric(name: string): number | null
  /** For each draft position, the share of drafts whose token there was accepted. */
  acceptanceByPosition: number[]
}

/** The timed loads of a run that measured anything, in the order they ran. */
export function speedRows(record: Pick<RunRecord, 'cases' | 'traits'>): SpeedRow[] {
  const timed = record.cases.filter(({ suite, metrics }) => {
    const [count] = reportOf(suite).counts ?? []
    return traitsOf(suite, record).timed && (count === undefined || metrics[count])
  })
  return [...groupBy(timed, ({ suite, scenario }) => `${suite}/${scenario}`).values()].map(
    (trials) => {
      const [{ suite, scenario }] = trials
      const valuesOf = (name: string) => trials.map(({ metrics }) => metrics[name])
      const lists = valuesOf(reportOf(suite).acceptance ?? '').filter(Array.isArray)
      const positions = Math.max(0, ...lists.map(({ length }) => length))
      return {
        scenario,
        trials,
        metric: (name) => mean(valuesOf(name).filter((value) => typeof value === 'number')),
        acceptanceByPosition: Array.from(
          { length: positions },
          (_, at) => mean(lists.map((list) => list[at] ?? 0)) ?? 0,
        ),
      }
    },
  )
}

/** Three significant digits or a whole number, and `?` for what is unknown. */
export function formatFigure(value: number | null): string {
  if (value === null) return '?'
  return value >= 99.95 ? formatCount(value) : value.toFixed(value >= 9.995 ? 1 : 2)
}
