import { categoryLabel } from '../../src/categories.ts'
import type { Column, Comparison, MatrixCell } from '../../src/compare/compare-runs.ts'
import type { Difference } from '../../src/compare/pair-runs.ts'
import type { Slice } from '../../src/compare/slices.ts'
import { formatKl } from '../../src/probabilities/shift.ts'
import { formatCount, formatLength, formatPercent } from '../../src/text/format.ts'
import { formatScore } from '../facts.ts'
import type { Cell, IntervalChart, Table } from '../page/blocks.ts'
import { SHIFT_WORDS } from './probabilities.ts'

const TONES = { worse: 'fail', better: 'pass', unclear: undefined, same: undefined } as const
const ARROWS = { worse: ' ▼', better: ' ▲', unclear: '', same: '' }

/** Beyond this many marks, the chart leaves the categories to the table. */
const MAX_MARKS = 24

const SCORE_LEGEND = [
  'Score, then paired difference from the reference ± half its 95% interval. = no score moved.',
  '▼ ▲ the interval excludes zero, as about 1 in 20 would by chance. (n/m) n of m were scored.',
]

export function matrixLegend({ rows }: Comparison): string[] {
  const hasScores = rows.some(({ cells }) => cells.every(({ shift }) => !shift))
  return hasScores ? SCORE_LEGEND : []
}

export function signed(value: number): string {
  const digits = Math.abs(value).toFixed(1)
  return Number(digits) === 0 ? digits : `${value < 0 ? '-' : '+'}${digits}`
}

export function formatDifference({ points, margin, verdict }: Difference): string {
  if (verdict === 'same') return '='
  const spread = margin?.toFixed(1) ?? (verdict === 'unclear' ? '?' : undefined)
  return `${signed(points)}${spread ? ` ±${spread}` : ''}${ARROWS[verdict]}`
}

function sliceLabel(slice: Slice): string {
  if (slice.by === 'suite') return slice.suite
  if (slice.by === 'category') return categoryLabel(slice.value)
  return slice.by === 'length' ? formatLength(slice.value) : `at ${formatPercent(slice.value)}`
}

/** Why a cell has no score. */
export function gapOf({ total, skipped }: MatrixCell): string {
  if (total === 0) return 'not run'
  return skipped === total ? 'skipped' : 'errors'
}

export function matrixTable({ columns, rows }: Comparison): Table {
  return {
    type: 'table',
    head: ['', ...columns.map(({ name }) => name)],
    rows: [
      ['against', ...columns.map(({ against }) => against?.name ?? '—')],
      ...rows.map(({ slice, cells }) => {
        const whole = slice.by === 'suite'
        const hasShifts = cells.some(({ shift }) => shift)
        return [
          { text: sliceLabel(slice), strong: whole, indent: !whole },
          ...cells.map((cell, at) =>
            hasShifts && cell.score !== null && (cell.shift || !columns[at]?.against)
              ? shiftCell(cell)
              : matrixCell(cell, columns[at], whole),
          ),
        ]
      }),
    ],
    left: columns.length + 1,
    figures: true,
  }
}

/** A score of 100 beside probabilities that moved would tell another story, so only a lower one shows. */
function shiftCell({ shift, score }: MatrixCell): Cell {
  const own = score === 100 ? [] : [`score ${formatScore(score)}`]
  if (!shift) return { text: 'reference', note: own.join() }
  const { state, kl } = shift
  if (kl === undefined) return { text: state, note: own.join(), tone: 'skipped' }
  const tone = state === 'moved' ? 'fail' : undefined
  return {
    text: `KL ${formatKl(kl)}`,
    note: [SHIFT_WORDS[state], ...own].join(', '),
    tone,
    strong: true,
  }
}

function matrixCell(cell: MatrixCell, column: Column | undefined, strong: boolean): Cell {
  const { score, scored, total, difference } = cell
  if (score === null) return { text: gapOf(cell), tone: 'skipped' }
  const notes = [
    difference ? formatDifference(difference) : column?.against && 'unpaired',
    scored < total && `(${formatCount(scored)}/${formatCount(total)})`,
  ]
  const tone = difference && TONES[difference.verdict]
  return { text: formatScore(score), note: notes.filter(Boolean).join(' '), tone, strong }
}

export function differenceChart({ columns, rows }: Comparison): IntervalChart {
  const several = new Set(columns.flatMap(({ against }) => against?.name ?? [])).size > 1
  const groups = rows.map(({ slice, cells }) => ({
    slice,
    label: slice.by === 'suite' ? slice.suite : `${slice.suite} ${sliceLabel(slice)}`,
    marks: cells.flatMap(({ difference, shift }, at) => {
      const { name = '', against } = columns[at] ?? {}
      // Probabilities have a chart of their own, beside which an equal score would mislead.
      if (!difference || shift) return []
      return {
        series: several ? `${name} vs ${against?.name}` : name,
        value: difference.points,
        margin: difference.margin,
        text: formatDifference(difference),
        tone: TONES[difference.verdict],
      }
    }),
  }))
  const crowded = groups.flatMap(({ marks }) => marks).length > MAX_MARKS
  return {
    type: 'intervals',
    title: 'Difference from the reference in points, with its 95% interval',
    groups: groups.filter(
      ({ slice, marks }) => marks.length > 0 && !(crowded && slice.by === 'category'),
    ),
  }
}
