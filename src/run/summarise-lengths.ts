import { groupBy } from '../group-by.ts'
import { traitsOf } from '../settings/suite-registry.ts'
import type { RunHeader, RunRecord } from './record.ts'
import type { CaseResult } from './result.ts'
import { scoreOf } from './score.ts'
import type { LengthScores } from './sections/lengths.ts'

export function summariseLengths(
  results: readonly CaseResult[],
  header?: RunHeader,
): RunRecord['lengths'] {
  const sized = results.filter(({ length }) => length !== undefined)
  if (sized.length === 0) return undefined
  return [...groupBy(sized, ({ suite }) => suite)].map(([suite, cases]) => {
    const lengths = [...new Set(cases.flatMap(({ length }) => length ?? []))].sort((a, b) => a - b)
    const byLength = (members: CaseResult[]): LengthScores['overall'] =>
      lengths.map((length) => ({
        length,
        ...scoreOf(members.filter((result) => result.length === length)),
      }))
    const overall = byLength(cases)
    const categories = [...groupBy(cases, ({ category }) => category ?? 'Other')]
      .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
      .map(([category, members]) => ({ category, scores: byLength(members) }))
    return {
      suite,
      overall,
      categories,
      effective: effectiveLength(traitsOf(suite, header).effectiveAbove, overall),
    }
  })
}

function effectiveLength(
  threshold: number | undefined,
  overall: LengthScores['overall'],
): LengthScores['effective'] {
  const measured = overall.filter(({ score }) => score !== null)
  if (threshold === undefined || measured.length === 0) return undefined
  const longest = measured.findLast(({ score }) => (score ?? 0) > threshold)
  return {
    length: longest?.length ?? null,
    threshold,
    atLeast: longest === measured.at(-1),
  }
}
