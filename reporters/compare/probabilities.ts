import type { Column } from '../../src/compare/compare-runs.ts'
import {
  type DepthShift,
  type ShiftState,
  stateOf,
  summariseShifts,
} from '../../src/compare/probability-shifts.ts'
import { groupBy } from '../../src/group-by.ts'
import { formatKl, likenShift } from '../../src/probabilities/shift.ts'
import { formatLength } from '../../src/text/format.ts'
import { type Cell, note, type Section, section } from '../page/blocks.ts'

export const SHIFT_WORDS: Record<ShiftState, string> = {
  moved: 'moved',
  unclear: 'near the limit',
  held: 'held',
  'other prompts': 'other prompts',
}

const depthLabel = (depth: number): string => (depth === 0 ? 'short' : formatLength(depth))

/** Four powers of ten, which end at 1 or else above the largest KL. */
interface Scale {
  axis: string[]
  /** A KL's place, from 0 to 100. */
  placeOf(kl: number): number
}

function scaleFor(kls: readonly number[]): Scale {
  const top = Math.ceil(Math.log10(Math.max(1, ...kls)))
  return {
    axis: [4, 3, 2, 1, 0].map((below) => String(Number(`1e${top - below}`))),
    placeOf: (kl) => Math.max(0, 100 + 25 * (Math.log10(kl) - top)),
  }
}

interface Ranked {
  name: string
  reference: string
  shifts: DepthShift[]
  /** The KL at the depth where it is largest. */
  worst: number
}

/** The runs whose probabilities could be compared, the closest to its reference first. */
function rank(columns: readonly Column[]): Ranked[] {
  return columns
    .flatMap(({ name, against }) => {
      const kls = against?.shifts.flatMap(({ shift }) => shift?.kl ?? []) ?? []
      if (!against || kls.length === 0) return []
      return { name, reference: against.name, shifts: against.shifts, worst: Math.max(...kls) }
    })
    .sort((a, b) => a.worst - b.worst)
}

export function probabilityFindings(columns: readonly Column[]): string[] {
  const ranked = rank(columns)
  const rankings = [...groupBy(ranked, ({ reference }) => reference)].flatMap(
    ([reference, runs]) => {
      const alike = runs.filter(({ shifts }) => summariseShifts(shifts)?.kl !== undefined)
      const order = alike.map(({ name, worst }) => `${name} (KL ${formatKl(worst)})`).join(', ')
      return alike.length > 1
        ? `Closest to ${reference} in token probabilities first: ${order}.`
        : []
    },
  )
  const each = ranked.map((run) => `${run.name} against ${run.reference}: ${describeRun(run)}.`)
  return [...rankings, ...each]
}

function describeRun({ shifts, worst }: Ranked): string {
  const depthsThat = (state: string): string =>
    shifts
      .flatMap(({ depth, shift }) => (shift?.state === state ? depthLabel(depth) : []))
      .join(', ')
  const [moved, unclear] = [depthsThat('moved'), depthsThat('unclear')]
  const size = `KL up to ${formatKl(worst)}`
  const promptChange = shifts.find((depth) => depth.promptChange)?.promptChange
  if (summariseShifts(shifts)?.state === 'other prompts')
    return `${promptChange}, so the numerics cannot be compared`
  if (moved) return `the probabilities moved (${moved}; ${size}), ${likenShift(worst)}`
  return unclear
    ? `the probabilities are near the limit (${unclear}; ${size})`
    : `the probabilities held (${size})`
}

export function shiftsSection(columns: readonly Column[]): Section[] {
  const ranked = rank(columns)
  if (ranked.length === 0) return []
  const all = ranked.flatMap(({ shifts }) => shifts)
  const { axis, placeOf } = scaleFor(ranked.map(({ worst }) => worst))
  const depths = [...new Set(all.map(({ depth }) => depth))].sort((a, b) => a - b)
  const at = ({ shifts }: Ranked, depth: number) => shifts.find((one) => one.depth === depth)
  const several = new Set(ranked.map(({ reference }) => reference)).size > 1
  const nameOf = ({ name, reference }: Ranked) => (several ? `${name} vs ${reference}` : name)
  const rows = depths.flatMap((depth) =>
    ranked.map((run, index) => [
      index === 0 ? depthLabel(depth) : '',
      nameOf(run),
      ...cellsOf(at(run, depth), placeOf),
    ]),
  )
  const series = ranked.map((run) => {
    const kls = depths.map((depth) => at(run, depth)?.shift?.kl)
    return {
      name: nameOf(run),
      values: kls.map((kl) => (kl === undefined ? null : placeOf(kl))),
      texts: kls.map((kl) => formatKl(kl ?? 0)),
    }
  })
  return section(
    'Token probabilities',
    {
      type: 'lines',
      title: 'Mean KL from the reference, on a log scale',
      xTitle: 'Prompt tokens',
      steps: depths.map(depthLabel),
      axis,
      series,
    },
    { type: 'table', head: ['Depth', 'Run', 'Mean KL', '95% interval', ''], rows, left: 5 },
    note(
      `Bars run from ${axis[0]} to ${axis.at(-1)} on a log scale. KL shows change, not harm.`,
      all.map(stateOf).includes('other prompts') &&
        'Where there are other prompts, the windows, templates or tokenizers differ. Give all runs one --context-size, or one --baseline.',
    ),
  )
}

function cellsOf(found: DepthShift | undefined, placeOf: Scale['placeOf']): Cell[] {
  if (!found?.shift) return [found ? 'other prompts' : 'not measured', '', '']
  const { kl, low, high } = found.shift
  const state = stateOf(found)
  return [
    { text: formatKl(kl), bar: placeOf(kl) },
    `${formatKl(low)} to ${formatKl(high)}`,
    { text: SHIFT_WORDS[state], tone: state === 'moved' ? 'fail' : undefined },
  ]
}
