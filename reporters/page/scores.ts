import { categoryLabel } from '../../src/categories.ts'
import { compareCategories } from '../../src/compare/slices.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord, Score } from '../../src/run/record.ts'
import { scoreOf } from '../../src/run/score.ts'
import type { LengthScores } from '../../src/run/sections/lengths.ts'
import { plural } from '../../src/text/format.ts'
import { describeOutcomes, formatScore } from '../facts.ts'
import { describeEffectiveLength, formatLength } from '../graded-facts.ts'
import { plainMark } from '../terminal/style.ts'
import { type Block, type Cell, firstOf, type Section, section } from './blocks.ts'

export function categoriesSection({ cases }: RunRecord): Section[] {
  const tables = [...groupBy(cases, ({ suite }) => suite)].flatMap(([suite, own]): Block[] => {
    if (own.every(({ category, score }) => category === undefined || score === null)) return []
    const rows = [...groupBy(own, ({ category }) => category ?? 'Other')]
      .sort(([a], [b]) => compareCategories(a, b))
      .map(([category, members]): Cell[] => {
        const { score } = scoreOf(members)
        const figure = { text: formatScore(score), bar: score }
        return [categoryLabel(category), figure, describeOutcomes(members)]
      })
    return [{ type: 'table', head: [suite, 'Score', 'Cases'], rows }]
  })
  return section('Categories', ...tables)
}

export function lengthsSection({ lengths = [] }: RunRecord): Section[] {
  const measured = lengths.filter(({ overall }) => overall.some(({ score }) => score !== null))
  return section('Score by length', ...measured.flatMap(lengthBlocks))
}

function lengthBlocks({ suite, overall, categories, effective }: LengthScores): Block[] {
  const steps = overall.map(({ length }) => formatLength(length))
  const lines = [{ category: 'all', scores: overall }, ...(categories.length > 1 ? categories : [])]
  const cell = ({ score, scored, total }: Score, strong: boolean): Cell => ({
    text: total === 0 ? '' : formatScore(score),
    note: scored > 0 && scored < total ? `(${scored} of ${total})` : undefined,
    strong,
  })
  return [
    { type: 'heading', text: suite },
    {
      type: 'text',
      text: effective ? describeEffectiveLength(effective) : '',
    },
    {
      type: 'table',
      head: ['Prompt tokens', ...steps],
      rows: lines.map(({ category, scores }, at) => [
        { text: category, strong: at === 0 },
        ...scores.map((score) => cell(score, at === 0)),
      ]),
    },
    {
      type: 'lines',
      title: `${suite} score against context length`,
      xTitle: 'prompt tokens',
      steps,
      series: lines.map(({ category, scores }) => ({
        name: category,
        values: scores.map(({ score }) => score),
      })),
    },
  ]
}

export function trialsSection({ trials }: RunRecord): Section[] {
  if (!trials?.suites.length) return []
  const percent = (chance: number): string => `${(chance * 100).toFixed(1)}%`
  const [flaky, rest] = firstOf(trials.flaky, 20)
  const bySuite = trials.suites.flatMap(({ suite, cases, mean, interval, byK }): Block[] => {
    const spread = interval
      ? `95% interval ${interval.map(formatScore).join(' to ')}`
      : 'no interval'
    return [
      {
        type: 'text',
        text: `${suite}: mean ${formatScore(mean)} (${spread}) over ${plural(cases, 'case')}.`,
      },
      {
        type: 'table',
        head: ['k', ...byK.map(({ k }) => String(k))],
        rows: [
          ['pass@k', ...byK.map(({ passAtK }) => percent(passAtK))],
          ['pass^k', ...byK.map(({ passHatK }) => percent(passHatK))],
        ],
      },
    ]
  })
  return section(
    'Trials',
    ...bySuite,
    { type: 'note', text: 'pass@k: at least one of k trials passes. pass^k: all k pass.' },
    {
      type: 'table',
      head: ['Flaky case', 'Passed', 'Trials'],
      left: 3,
      rows: flaky.map(({ case: id, passed, scored, outcomes }) => [
        id,
        `${passed} of ${scored}`,
        outcomes.map(plainMark).join(' '),
      ]),
    },
    { type: 'note', text: flaky.length === 0 ? 'No case was flaky.' : (rest ?? '') },
  )
}
