import type { RunRecord } from '../../src/run/record.ts'
import type { Trials } from '../../src/run/sections/trials.ts'
import { plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { formatScore } from '../facts.ts'
import { indent, markOf, type Style } from './style.ts'
import { renderTable } from './table.ts'

const MAX_FLAKY_SHOWN = 20
const MAX_MARKS = 30

export function renderTrials({ trials, settings }: RunRecord, style: Style): string | undefined {
  if (!trials?.suites.length) return undefined
  const { bold, dim } = style.colors
  const lines = [
    ...trials.suites.map(renderSuite),
    dim('pass@k: at least one of k trials passes. pass^k: all k pass.'),
    renderFlaky(trials.flaky, style),
  ]
  if (settings.temperature === 0 && !settings.serverSampling) {
    lines.push(dim('At temperature 0, trials differ only where the server is not deterministic.'))
  }
  return `${bold(plural(trials.count, 'trial'))}\n${indent(lines.join('\n'))}`
}

function renderSuite({ suite, cases, mean, interval, byK }: Trials['suites'][number]): string {
  const spread = interval ? `95% interval ${interval.map(formatScore).join(' to ')}` : 'no interval'
  const percent = (chance: number): string => `${(chance * 100).toFixed(1)}%`
  const rows = [
    ['k', ...byK.map(({ k }) => String(k))],
    ['pass@k', ...byK.map(({ passAtK }) => percent(passAtK))],
    ['pass^k', ...byK.map(({ passHatK }) => percent(passHatK))],
  ]
  if (byK.some((column) => column.cases < cases)) {
    rows.push(['cases', ...byK.map((column) => String(column.cases))])
  }
  const heading = `${suite}: mean ${formatScore(mean)} (${spread}) over ${plural(cases, 'case')}`
  return `${heading}\n${indent(renderTable(rows))}`
}

function renderFlaky(flaky: Trials['flaky'], style: Style): string {
  if (flaky.length === 0) return 'No case was flaky.'
  const rows = flaky.slice(0, MAX_FLAKY_SHOWN).map(({ case: id, passed, scored, outcomes }) => {
    const marks = outcomes.slice(0, MAX_MARKS).map((outcome) => markOf(outcome, style))
    const more = outcomes.length > MAX_MARKS ? '…' : ''
    return [oneLine(id), `passed ${passed} of ${scored}`, marks.join('') + more]
  })
  const rest = flaky.length - rows.length
  const table = renderTable(rows, 3) + (rest > 0 ? `\nThe record has ${rest} more.` : '')
  return `${plural(flaky.length, 'flaky case')}:\n${indent(table)}`
}
