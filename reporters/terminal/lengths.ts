import type { RunRecord } from '../../src/run/record.ts'
import type { LengthScores } from '../../src/run/sections/lengths.ts'
import { oneLine } from '../../src/text/printable.ts'
import {
  describeEffectiveLength,
  describeLosses,
  describeTimeouts,
  formatLength,
} from '../graded-facts.ts'
import { indent, type Style } from './style.ts'
import { renderTable } from './table.ts'

const GRADED = ['ruler', 'mrcr', 'docvqa', 'terminal-bench']

/** For each graded suite: its data, its scores by length, and what its score alone would hide. */
export function renderLengths(record: RunRecord, style: Style): string | undefined {
  if (record.setupFailure) return undefined
  const blocks = record.suites
    .filter((suite) => GRADED.includes(suite))
    .map((suite) => {
      const cases = record.cases.filter((result) => result.suite === suite)
      const scores = record.lengths?.find((entry) => entry.suite === suite)
      const data = record.datasets[suite]
      const lines = [
        scores && renderGrid(scores),
        scores?.effective && describeEffectiveLength(scores.effective),
        ...describeLosses(cases),
        describeTimeouts(cases),
        data && style.colors.dim(`Data: ${oneLine(data.label)} (${data.hash})`),
      ]
      const heading = style.colors.bold(scores ? `${suite} by length` : suite)
      return `${heading}\n${indent(lines.filter(Boolean).join('\n'))}`
    })
  return blocks.join('\n\n') || undefined
}

function renderGrid({ overall, categories }: LengthScores): string {
  const cells = (scores: LengthScores['overall']): string[] =>
    scores.map(({ score }) => score?.toFixed(1) ?? '-')
  return renderTable([
    ['', ...overall.map(({ length }) => formatLength(length))],
    ...categories.map(({ category, scores }) => [oneLine(category), ...cells(scores)]),
    ['all', ...cells(overall)],
    ['scored', ...overall.map(({ scored, total }) => `${scored}/${total}`)],
  ])
}
