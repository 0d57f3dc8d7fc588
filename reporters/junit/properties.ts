import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'

type Property = [name: string, value: unknown]

/** The facts that a dashboard shows beside a suite. Unknown ones are left out. */
export function suiteProperties(record: RunRecord, cases: readonly CaseResult[]): Property[] {
  const under = (prefix: string, values: object | undefined): Property[] =>
    Object.entries(values ?? {}).map(([name, value]) => [`${prefix}.${name}`, value])
  const { score, scored } = scoreOf(cases)
  const { breakingPoint, atLeast, firstDegradation, monotonic } = record.sweep ?? {}
  const swept = cases.some(({ pressure }) => pressure !== null)

  const properties: Property[] = [
    ['run', record.id],
    ['status', record.status],
    ['simulated', record.simulated || null],
    ['seed', record.settings.seed],
    ['gate', record.gate?.verdict],
    ['score', score],
    ['scored', scored],
    ...[...groupBy(cases, ({ category }) => category)].flatMap(([category, members]): Property[] =>
      category ? [[`score.${category}`, scoreOf(members).score]] : [],
    ),
    ...under('server', record.server),
    ...under('cache', record.cache),
    ...under('sweep', swept ? { breakingPoint, atLeast, firstDegradation, monotonic } : {}),
    ...under('label', record.settings.label),
  ]
  return properties.filter(([, value]) => value !== null && value !== undefined)
}
