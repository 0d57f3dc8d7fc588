import type { Column, Comparison } from '../../src/compare/compare-runs.ts'
import { flipsOf } from '../../src/compare/pair-runs.ts'
import type { CaseTrials } from '../../src/compare/questions.ts'
import { servedDifferences } from '../../src/compare/served.ts'
import { groupBy } from '../../src/group-by.ts'
import { formatDuration, plural, shorten } from '../../src/text/format.ts'
import { describeServer, worstOutcome } from '../facts.ts'
import {
  type Block,
  type Cell,
  firstOf,
  note,
  type Page,
  type Section,
  section,
} from '../page/blocks.ts'
import { launchBlocks } from '../page/launch.ts'
import { speedFigures } from '../page/speed-figures.ts'
import { formatFigure } from '../speed-rows.ts'
import { describeComparison } from './findings.ts'
import { differenceChart, matrixLegend, matrixTable, signed } from './matrix.ts'
import { shiftsSection } from './probabilities.ts'

/** How many flipped cases to list for each run, and how many characters of each one's reason. */
interface FlipLimits {
  cases: number
  reason: number
}

export function comparePage(comparison: Comparison, flips: FlipLimits): Page {
  const { columns } = comparison
  const names = columns.map(({ name }) => name)
  return {
    title: `Comparison of ${plural(columns.length, 'run')}`,
    subtitle: names.join(' · '),
    simulated: columns.filter(({ record }) => record.simulated).map(({ name }) => name),
    lead: [{ type: 'list', items: describeComparison(comparison) }],
    sections: [
      ...shiftsSection(columns),
      ...section(
        'Scores',
        matrixTable(comparison),
        ...matrixLegend(comparison).map((text) => note(text)),
      ),
      ...section('Differences', differenceChart(comparison)),
      ...speedSection(columns),
      ...section('Cases that flipped', ...columns.flatMap((column) => flipBlocks(column, flips))),
      ...section('What differed', {
        type: 'table',
        head: ['', ...names],
        left: names.length + 1,
        rows: servedDifferences(columns.map(({ record }) => record)).map(({ name, values }) => [
          name,
          ...values.map((value) => value ?? '—'),
        ]),
      }),
      ...commandsSection(columns),
      ...section('Runs', {
        type: 'table',
        head: ['', 'Run', 'Served by'],
        left: 3,
        rows: columns.map(({ name, record }) => [name, record.id, describeServer(record)]),
      }),
    ],
  }
}

/** Whole, so that a reader of a forum post can start the same servers. */
function commandsSection(columns: readonly Column[]): Section[] {
  const blocks = columns.flatMap(({ name, record }) =>
    launchBlocks(record).map((block) => ({ ...block, label: `${name}, ${block.label}` })),
  )
  return section('Serve commands', ...blocks).map((own) => ({ ...own, reference: true }))
}

function speedSection(columns: readonly Column[]): Section[] {
  const loadTimes = columns.map(({ record }) => record.launch?.loadTimeMs)
  const rows = [...groupBy(speedFigures(columns), ({ load }) => load)].flatMap(
    ([load, figures]): Cell[][] => [
      [{ text: load, strong: true }, ...columns.map(() => '')],
      ...figures.map(({ heading, cells }) => [
        { text: heading, indent: true },
        ...cells.map(({ value, change }) => ({
          text: formatFigure(value),
          note: change === null ? undefined : `${signed(change)}%`,
        })),
      ]),
    ],
  )
  const timed = rows.length > 0
  if (loadTimes.some(Boolean)) {
    rows.unshift(['load time', ...loadTimes.map((time) => (time ? formatDuration(time) : '?'))])
  }
  const head = ['', ...columns.map(({ name }) => name)]
  return section(
    'Speed',
    { type: 'table', head, rows, left: head.length, figures: true },
    timed && note('Changes in speed are from the reference, and have no interval.'),
  )
}

function flipBlocks({ name, against }: Column, limits: FlipLimits): Block[] {
  const flips = against ? flipsOf(against) : []
  if (!against || flips.length === 0) return []
  const worse = flips.filter(({ baseline, candidate }) => candidate < baseline).length
  const [shown, rest] = firstOf(flips, limits.cases)
  const rows = shown.map(({ before, after, baseline, candidate }) => {
    const { trials } = candidate < baseline ? after : before
    const reason = trials.find(({ score }) => score !== null && score < 1)?.message ?? ''
    return [after.id, outcomeCell(before), outcomeCell(after), shorten(reason, limits.reason)]
  })
  const head = [
    'Case',
    against.name,
    name,
    ...(limits.reason > 0 ? ['Why the worse one lost'] : []),
  ]
  return [
    {
      type: 'heading',
      text: `${name} against ${against.name}: ${worse} worse, ${flips.length - worse} better`,
    },
    { type: 'table', head, left: 4, rows: rows.map((row) => row.slice(0, head.length)) },
    note(rest),
  ]
}

function outcomeCell({ trials, score }: CaseTrials): Cell {
  const scored = trials.filter((trial) => trial.score !== null)
  const tone = worstOutcome(scored)
  const passed = scored.filter(({ outcome }) => outcome === 'pass').length
  const text =
    scored.length > 1 ? `${passed}/${scored.length} pass` : (scored[0]?.cause ?? tone ?? '')
  return { text, tone, note: [0, 0.5, 1].includes(score ?? 0) ? undefined : score?.toFixed(2) }
}
