import type { Column, Comparison } from '../../src/compare/compare-runs.ts'
import type { Difference } from '../../src/compare/pair-runs.ts'
import type { Mismatch } from '../../src/compare/questions.ts'
import { groupBy } from '../../src/group-by.ts'
import { reportOf, traitsOf } from '../../src/settings/suite-registry.ts'
import { plural } from '../../src/text/format.ts'
import { formatDifference } from './matrix.ts'
import { probabilityFindings } from './probabilities.ts'

/** What the matrix comes to: a sentence for each suite of each run that has a reference. */
export function describeComparison({ columns, rows, notes }: Comparison): string[] {
  const suites = rows.filter(({ slice }) => slice.by === 'suite')
  const sentences = columns.flatMap((column, at) => {
    const { name, against } = column
    if (!against) return []
    const differences = suites.flatMap(({ slice, cells }) => {
      const { difference, shift } = cells[at] ?? {}
      // "The same" would be read as the same speed.
      const isTimed = traitsOf(slice.suite, column.record).timed
      if (!difference || (isTimed && difference.verdict === 'same')) return []
      // "No clear difference" would contradict the sentence on the probabilities.
      if (shift && ['same', 'unclear'].includes(difference.verdict)) return []
      return describeDifference(slice.suite, difference)
    })
    const nothing = against.pairs.size + against.refused.length === 0
    const findings = nothing
      ? ['no case has a score in both']
      : [...differences, ...describeRefusals(column)]
    return findings.map((finding) => `${name} against ${against.name}: ${finding}.`)
  })
  const partial = columns
    .filter(({ record }) => record.status !== 'complete')
    .map(
      ({ name, record }) => `${name} is ${record.status}. Only cases that were scored are paired.`,
    )
  const remarks = columns.flatMap(({ name, record }) =>
    [...groupBy(record.cases, ({ suite }) => suite)]
      .flatMap(([suite, cases]) => reportOf(suite).remarks?.(cases) ?? [])
      .map((text) => `${name}: ${text}`),
  )
  return [...sentences, ...probabilityFindings(columns), ...remarks, ...partial, ...notes]
}

function describeDifference(suite: string, difference: Difference): string {
  const { verdict, pairs, detectable } = difference
  const over = plural(pairs, 'pair')
  const figure = `${formatDifference(difference).replace(/ [▼▲]/, '')} over ${over}`
  if (verdict === 'worse' || verdict === 'better') return `${verdict} on ${suite} (${figure})`
  const blind = detectable === null || detectable === 100
  const limit = blind ? 'too few to tell' : `under ${detectable.toFixed(1)} points may not show`
  return verdict === 'same'
    ? `the same on ${suite} (${over}; ${limit})`
    : `no clear difference on ${suite} (${figure}; ${limit})`
}

const REFUSALS: Record<Mismatch, string> = {
  seed: 'the seeds differ. Run both with one --seed',
  data: 'the data differ. Run both on one --dataset',
  revision: 'the prompts or graders differ. Run both with one version and the same settings',
  window: 'the windows differ, so a level is another length. Run both with one --context-size',
}

function describeRefusals({ against }: Column): string[] {
  const groups = groupBy(
    against?.refused ?? [],
    ({ question, mismatch }) => question.first.suite + mismatch,
  )
  return [...groups.values()].map(([{ question, mismatch }, ...others]) => {
    const many = `${plural(others.length + 1, 'case')} of ${question.first.suite}`
    return `${others.length > 0 ? many : question.id} not paired, as ${REFUSALS[mismatch]}`
  })
}
