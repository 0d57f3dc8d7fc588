import widthOf from 'fast-string-width'
import { plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { formatShare } from '../facts.ts'
import { bar, sparkline } from '../terminal/bars.ts'
import type { Style } from '../terminal/style.ts'
import { formatGauge, GAUGES, type Panel } from './panel.ts'

const MIN_PANEL = 38
const MAX_PANEL = 100
const GAP = 3
const [LABEL, VALUE] = [12, 7]
const PROBLEM_LINES = 4

/** The lines of one frame. Panels stand side by side, and wrap when the terminal is too narrow. */
export function renderDashboard(panels: readonly Panel[], style: Style, height: number): string[] {
  const fitting = Math.max(1, Math.floor((style.width + GAP) / (MIN_PANEL + GAP)))
  const across = Math.min(panels.length, fitting)
  const bands = Math.ceil(panels.length / across)
  const width = Math.min(MAX_PANEL, Math.floor((style.width + GAP) / across) - GAP)
  const room = Math.floor((height - 1) / bands) - 1

  const lines = Array.from({ length: bands }, (_, band) => {
    const columns = panels
      .slice(band * across, (band + 1) * across)
      .map((panel) => renderPanel(panel, { ...style, width }, room))
    const rows = Math.max(...columns.map(({ length }) => length)) + 1
    return Array.from({ length: rows }, (_, row) =>
      columns
        .map((column) => pad(column[row] ?? '', width))
        .join(' '.repeat(GAP))
        .trimEnd(),
    )
  }).flat()
  const hint = lines.length < height ? '? is unknown.' : 'Enlarge the terminal to see all.'
  return [...lines.slice(0, height - 1), style.colors.dim(cut(`q quits. ${hint}`, style.width))]
}

function renderPanel(panel: Panel, { colors, width }: Style, room: number): string[] {
  const { name, url, history, problem, restarts, canary } = panel
  const now = history.at(-1)
  const chartWidth = Math.max(0, width - LABEL - VALUE - 2)
  const row = (label: string, value: string, chart: string): string =>
    `${label.padEnd(LABEL)} ${colors.bold(value.padStart(VALUE))} ${colors.cyan(chart)}`

  const title = cut(oneLine(name), width - 2)
  const facts = [restarts > 0 && plural(restarts, 'restart'), url !== name && url].filter(Boolean)
  const mark = problem ? colors.red('✗') : colors.green('●')
  const lines = [
    `${mark} ${colors.bold(title)}${colors.dim(cut(` ${facts.join(' · ')}`, width - 2 - widthOf(title)))}`,
    ...GAUGES.map((gauge) => {
      const values = history.slice(history.length - Math.min(history.length, chartWidth))
      const shown = values.map((activity) => activity?.[gauge.key] ?? null)
      const top = gauge.top ?? Math.max(...shown.map((value) => value ?? 0))
      return row(gauge.label, formatGauge(gauge, now), sparkline(shown, top))
    }),
    ...(canary
      ? [colors[canary.healthy ? 'green' : 'red'](cut(oneLine(`canary: ${canary.message}`), width))]
      : []),
    ...wrap(oneLine(problem ?? ''), width).map(colors.yellow),
  ]
  const positions = (now?.acceptanceByPosition ?? []).map((share, at) =>
    row(` position ${at}`, formatShare(share), bar(share, chartWidth)),
  )
  if (lines.length + positions.length <= room || positions.length === 0)
    return [...lines, ...positions]
  // Without room for a bar each, the positions share one line.
  const compact = sparkline(now?.acceptanceByPosition.slice(0, chartWidth) ?? [], 1)
  return [...lines, row('by position', '', compact)]
}

function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - widthOf(text)))
}

function cut(text: string, width: number): string {
  if (widthOf(text) <= width) return text
  const kept = [...text].slice(0, Math.max(0, width))
  while (kept.length > 0 && widthOf(kept.join('')) >= width) kept.pop()
  return width > 0 ? `${kept.join('')}…` : ''
}

function wrap(text: string, width: number): string[] {
  const lines = text.match(new RegExp(`\\S.{0,${Math.max(1, width - 1)}}(?= |$)|\\S+`, 'g')) ?? []
  return lines.slice(0, PROBLEM_LINES).map((line) => cut(line, width))
}
