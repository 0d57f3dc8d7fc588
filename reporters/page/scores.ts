import { categoryLabel } from '../../src/categories.ts'
import { compareCategories } from '../../src/compare/slices.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord, Score } from '../../src/run/record.ts'
import { scoreOf } from '../../src/run/score.ts'
import type { LengthScores } from '../../src/run/sections/lengths.ts'
import { formatLength, plural, shorten } from '../../src/text/format.ts'
import { describeOutcomes, formatScore, formatShare, marksOf } from '../facts.ts'
import {
  type Block,
  type Cell,
  firstOf,
  type MaybeBlock,
  note,
  type Section,
  section,
} from './blocks.ts'

export function categoriesSection({ cases, lengths, gate }: RunRecord): Section[] {
  const tables = [...groupBy(cases, ({ suite }) => suite)].flatMap(([suite, own]): Block[] => {
    // The grid by length shows the same categories.
    if (lengths?.some((grid) => grid.suite === suite)) return []
    if (own.every(({ category, score }) => category === undefined || score === null)) return []
    const rows = [...groupBy(own, ({ category }) => category ?? 'Other')]
      .sort(([a], [b]) => compareCategories(a, b))
      .map(([category, members]): Cell[] => {
        const { score } = scoreOf(members)
        const figure = { text: formatScore(score), bar: score }
        return [categoryLabel(category), figure, describeOutcomes(members)]
      })
    return [{ type: 'table', head: [suite, 'Score', 'Cases'], left: 3, rows }]
  })
  // A gated run is asked what changed, which scores do not answer.
  return section('Categories', ...tables).map((own) => ({ ...own, reference: gate !== undefined }))
}

export function lengthsSection({ lengths = [] }: RunRecord): Section[] {
  const measured = lengths.filter(({ overall }) => overall.some(({ score }) => score !== null))
  return section('Score by length', ...measured.flatMap(lengthBlocks))
}

function lengthBlocks({ suite, overall, categories, effective }: LengthScores): MaybeBlock[] {
  const steps = overall.map(({ length }) => formatLength(length))
  const lines = [{ category: 'all', scores: overall }, ...(categories.length > 1 ? categories : [])]
  const cell = ({ score, scored, total }: Score, strong: boolean): Cell => ({
    text: score?.toFixed(1) ?? '-',
    note: scored > 0 && scored < total ? `(${scored} of ${total})` : undefined,
    strong,
  })
  return [
    { type: 'heading', text: suite },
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
    effective && describeEffectiveLength(effective),
  ]
}

function describeEffectiveLength(effective: NonNullable<LengthScores['effective']>): string {
  const { length, threshold, atLeast } = effective
  if (length === null) return `Effective length: none, as no length scores above ${threshold}.`
  return `Effective length: ${atLeast ? 'at least ' : ''}${formatLength(length)}, the longest that scores above ${threshold}.`
}

export function trialsSection({ trials, settings }: RunRecord): Section[] {
  if (!trials?.suites.length) return []
  const [flaky, rest] = firstOf(trials.flaky, 20)
  const bySuite = trials.suites.flatMap(({ suite, cases, mean, interval, byK }): MaybeBlock[] => {
    const spread = interval
      ? `95% interval ${interval.map(formatScore).join(' to ')}`
      : 'no interval'
    return [
      `${suite}: mean ${formatScore(mean)} (${spread}) over ${plural(cases, 'case')}.`,
      {
        type: 'table',
        head: ['k', ...byK.map(({ k }) => String(k))],
        rows: [
          ['pass@k', ...byK.map(({ passAtK }) => formatShare(passAtK))],
          ['pass^k', ...byK.map(({ passHatK }) => formatShare(passHatK))],
          ...(byK.some((column) => column.cases < cases)
            ? [['cases', ...byK.map((column) => String(column.cases))]]
            : []),
        ],
      },
    ]
  })
  return section(
    'Trials',
    ...bySuite,
    {
      type: 'table',
      head: ['Flaky case', '', 'Trials'],
      left: 3,
      rows: flaky.map(({ case: id, passed, scored, outcomes }) => [
        id,
        `passed ${passed} of ${scored}`,
        shorten(marksOf(outcomes), 40),
      ]),
    },
    note(
      flaky.length === 0 ? 'No case was flaky.' : rest,
      'pass@k: at least one of k trials passes. pass^k: all k pass.',
      settings.temperature === 0 &&
        !settings.serverSampling &&
        'At temperature 0, trials differ only where the server is not deterministic.',
    ),
  )
}
