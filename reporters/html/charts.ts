import { round } from '../../src/stats/summary.ts'
import type { IntervalChart, LineChart } from '../page/blocks.ts'
import { placeMark, reachOf } from '../page/intervals.ts'
import { html, type Markup } from './markup.ts'

/** The style sheet has this many colours, and more lines than that cannot be told apart. */
const MAX_SERIES = 8
const [WIDTH, HEIGHT] = [640, 280]
const PLOT = { left: 52, right: WIDTH - 16, top: 12, bottom: HEIGHT - 46 }

export function lineChart({ title, xTitle, steps, axis, shaded, series }: LineChart): Markup {
  const x = (step: number): number =>
    round(PLOT.left + ((step + 0.5) / steps.length) * (PLOT.right - PLOT.left), 1)
  const y = (value: number): number =>
    round(PLOT.bottom - (value / 100) * (PLOT.bottom - PLOT.top), 1)
  const every = Math.ceil(steps.length / 9)
  const shown = series.slice(0, MAX_SERIES)

  const grid = [0, 25, 50, 75, 100].map(
    (
      value,
    ) => html`<line class="grid" x1="${PLOT.left}" x2="${PLOT.right}" y1="${y(value)}" y2="${y(value)}"/>
      <text x="${PLOT.left - 8}" y="${y(value) + 4}" text-anchor="end">${axis?.[value / 25] ?? value}</text>`,
  )
  const band = round((PLOT.right - PLOT.left) / steps.length, 1)
  const bands = shaded?.map(
    (isShaded, at) =>
      isShaded &&
      html`<rect class="shaded" x="${x(at) - band / 2}" y="${PLOT.top}" width="${band}" height="${PLOT.bottom - PLOT.top}"/>`,
  )
  const ticks = steps.map(
    (step, at) =>
      at % every === 0 &&
      html`<text x="${x(at)}" y="${PLOT.bottom + 18}" text-anchor="middle">${step}</text>`,
  )
  const lines = shown.map(({ name, values, texts }, index) => {
    // The line breaks where nothing was measured.
    const path = values.map((value, at) =>
      value === null ? '' : `${typeof values[at - 1] === 'number' ? 'L' : 'M'}${x(at)} ${y(value)}`,
    )
    const dots = values.map(
      (value, at) =>
        value !== null &&
        html`<circle cx="${x(at)}" cy="${y(value)}" r="3.5"><title>${name} at ${steps[at]}: ${texts?.[at] ?? value.toFixed(1)}</title></circle>`,
    )
    return html`<g class="series s${index}"><path d="${path.join('')}"/>${dots}</g>`
  })
  // The first line is the whole, so it is drawn last, on top of its parts.
  return html`<figure><figcaption>${title}</figcaption>
    <svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${title}">${bands}${grid}${ticks}
    <text x="${(PLOT.left + PLOT.right) / 2}" y="${HEIGHT - 6}" text-anchor="middle">${xTitle}</text>
    ${lines.toReversed()}</svg>
    ${shown.length > 1 && html`<ul class="legend">${shown.map(({ name }, index) => html`<li class="s${index}"><span>${name}</span></li>`)}</ul>`}
    </figure>`
}

/** Rows of HTML, not one drawing, so that names of any length wrap and the text can be read aloud. */
export function intervalChart(chart: IntervalChart): Markup {
  const reach = reachOf(chart)
  const names = [...new Set(chart.groups.flatMap(({ marks }) => marks.map(({ series }) => series)))]
  const ticks = [-1, -0.5, 0, 0.5, 1].map(
    (share) =>
      html`<span style="left:${(share + 1) * 50}%">${share > 0 && '+'}${share * reach}</span>`,
  )
  const groups = chart.groups.map(({ label, marks }) => {
    const rows = marks.map((mark) => {
      const [low = 0, middle, high = 0] = placeMark(mark, reach).map((share) =>
        round(share * 100, 2),
      )
      return html`<div class="mark"><span>${mark.series}</span>
        <span class="track s${names.indexOf(mark.series) % MAX_SERIES}" aria-hidden="true"><i style="left:${low}%;width:${round(high - low, 2)}%"></i><b style="left:${middle}%"></b></span>
        <span class="${mark.tone}">${mark.text}</span></div>`
    })
    return html`<div class="group"><span class="label">${label}</span><div>${rows}</div></div>`
  })
  return html`<figure><figcaption>${chart.title}</figcaption><div class="scroll"><div class="intervals">
    <div class="group" aria-hidden="true"><span></span><div class="mark"><span></span><span class="axis">${ticks}</span></div></div>
    ${groups}</div></div></figure>`
}
