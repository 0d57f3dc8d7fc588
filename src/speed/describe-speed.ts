import type { JudgedFigure, SpeedFigure } from '../run/sections/speed.ts'
import { round } from '../stats/summary.ts'
import { formatCount } from '../text/format.ts'

export const isTimed = ({ kind }: Pick<SpeedFigure, 'kind'>): boolean =>
  kind === 'prefill' || kind === 'decode'

/** Such as "decoding in a batch of 8". */
export function nameFigure({ kind, depth, width }: Omit<SpeedFigure, 'value' | 'samples'>): string {
  const at = depth > 0 ? ` at ${formatCount(depth)} tokens` : ''
  if (kind === 'prefill') return width > 1 ? `prefill of ${width} prompts at once` : `prefill${at}`
  if (kind === 'cache') return `reuse of the prefix cache${at}`
  if (kind === 'drafts') return 'acceptance of drafts'
  return width > 1 ? `decoding in a batch of ${width}` : `decoding${at || ' alone'}`
}

export function formatFigure(figure: Pick<SpeedFigure, 'kind'>, value: number): string {
  if (!isTimed(figure)) return `${Math.round(100 * value)}%`
  return `${value < 100 ? round(value, 1) : formatCount(value)} tokens/s`
}

/** Such as "decoding alone fell by 40%, from 8 tokens/s to 4.8 tokens/s". */
export function describeChange(figure: JudgedFigure): string {
  const { value, before = value } = figure
  const isShown = isTimed(figure) && before > 0
  const by = isShown ? ` by ${Math.round(100 * Math.abs(value / before - 1))}%,` : ''
  const [from, to] = [before, value].map((each) => formatFigure(figure, each))
  return `${nameFigure(figure)} ${value < before ? 'fell' : 'rose'}${by} from ${from} to ${to}`
}

const MAX_NAMED = 3

/** A sentence on the changes that fail no gate, for each direction that has any. */
export function describeSmallChanges(figures: readonly JudgedFigure[] = []): string[] {
  const openings = { worse: 'Slower, but within the limit', better: 'Faster than the baseline' }
  return Object.entries(openings).flatMap(([direction, opening]) => {
    const changed = figures.filter(({ change }) => change === direction)
    if (changed.length === 0) return []
    const named = changed.slice(0, MAX_NAMED).map(describeChange).join('; ')
    const more = changed.length > MAX_NAMED ? `; and ${changed.length - MAX_NAMED} more` : ''
    return `${opening}: ${named}${more}.`
  })
}
