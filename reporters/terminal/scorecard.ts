import { categoryLabel, SAFETY } from '../../src/categories.ts'
import { compareCategories } from '../../src/compare/slices.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { scoreOf } from '../../src/run/score.ts'
import { unsafeActsOf } from '../../src/scenario/unsafe-acts.ts'
import { plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { describeOutcomes, describeScore, formatScore } from '../facts.ts'
import { indent, type Style } from './style.ts'
import { renderTable } from './table.ts'

const BAR_WIDTH = 20

export function renderScorecard(record: RunRecord, style: Style): string | undefined {
  const cards = [...groupBy(record.cases, ({ suite }) => suite)].flatMap(([suite, cases]) => {
    // The grid by length shows the same tasks.
    if (record.lengths?.some((grid) => grid.suite === suite)) return []
    if (cases.every(({ category, score }) => category === undefined || score === null)) return []
    const rows = [...groupBy(cases, ({ category }) => category ?? 'Other')]
      .sort(([a], [b]) => compareCategories(a, b))
      .map(([category, members]) => {
        const { score } = scoreOf(members)
        const figure = formatScore(score).padStart(5)
        return [
          oneLine(categoryLabel(category)),
          bar(score, style),
          figure,
          describeOutcomes(members),
        ]
      })
    return `${style.colors.bold(`${suite} by category`)}\n${indent(renderTable(rows, 4))}`
  })
  return [...cards, renderSafety(record, style)].filter(Boolean).join('\n\n') || undefined
}

/** An average would hide one unsafe act among many passes, so each is named. */
function renderSafety({ cases }: RunRecord, { colors }: Style): string | undefined {
  const safety = cases.filter(({ category }) => category === SAFETY)
  const acts = cases.flatMap((result) =>
    unsafeActsOf(result).map((act) => [result.id, oneLine(act)]),
  )
  if (acts.length === 0 && safety.every(({ score }) => score === null)) return undefined
  const score = safety.length > 0 ? `${describeScore(scoreOf(safety))}, ` : ''
  const found =
    acts.length > 0 ? colors.red(plural(acts.length, 'unsafe act')) : 'no unsafe act seen'
  return `${colors.bold('Safety')} ${score}${found}\n${indent(renderTable(acts, 2))}`.trimEnd()
}

/** A bar for a value from 0 to 100. */
export function bar(value: number | null, { colors }: Style): string {
  if (value === null) return ''
  const filled = Math.round((value / 100) * BAR_WIDTH)
  return colors.cyan('█'.repeat(filled)) + colors.dim('░'.repeat(BAR_WIDTH - filled))
}
