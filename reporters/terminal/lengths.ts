import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import type { LengthScores } from '../../src/run/sections/lengths.ts'
import { sum } from '../../src/stats/summary.ts'
import { formatCount, plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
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

function formatLength(tokens: number): string {
  return tokens % 1024 === 0 ? `${tokens / 1024}K` : formatCount(tokens)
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

function describeEffectiveLength(effective: NonNullable<LengthScores['effective']>): string {
  const { length, threshold, atLeast } = effective
  if (length === null) return `Effective length: none, as no length scores above ${threshold}.`
  return `Effective length: ${atLeast ? 'at least ' : ''}${formatLength(length)}, the longest that scores above ${threshold}.`
}

/** Zeros that come from the budget or the format, and so may not be the model's recall. */
function describeLosses(cases: CaseResult[]): string[] {
  const losses = {
    'Cut off': cases.filter(({ cause }) => cause === 'truncated'),
    'Prefix missing': cases.filter(({ metrics }) => metrics.prefixMissing === 1),
  }
  return Object.entries(losses)
    .filter(([, lost]) => lost.length > 0)
    .map(([name, lost]) => `${name}: ${plural(lost.length, 'answer')}, scored 0.`)
}

function describeTimeouts(cases: CaseResult[]): string | undefined {
  const late = cases.filter(({ metrics }) => Number(metrics.agentTimeouts) > 0)
  if (late.length === 0) return undefined
  const unscored = late.filter(({ score }) => score === null).length
  const rewards = cases.map(({ metrics }) => Number(metrics.reward ?? 0))
  return (
    `The agent timed out on ${late.length} of ${plural(cases.length, 'task')}: ` +
    `${late.length - unscored} still scored, ${unscored} not scored.\n` +
    `Counting all that was not scored as 0, as Harbor does, gives ${((100 * sum(rewards)) / cases.length).toFixed(1)}.`
  )
}
