import type { RunRecord } from '../../src/run/record.ts'
import { formatDuration, plural } from '../../src/text/format.ts'
import { oneLine, printable } from '../../src/text/printable.ts'
import { describeCache, describeOutcomes, describeScore, describeServer } from '../facts.ts'
import { indent, type Style } from './style.ts'
import { renderTable } from './table.ts'

export function renderSummary(record: RunRecord, { colors }: Style): string {
  const target = oneLine(record.target)
  if (record.setupFailure) {
    return `${colors.red(`${target}: ${printable(record.setupFailure.message)}`)}\nNo case ran, so there is no score.`
  }
  const rows = [
    ...record.scores.map((score) => [
      'Score',
      `${colors.bold(describeScore(score))} on ${score.suite}`,
    ]),
    [
      'Cases',
      `${describeOutcomes(record.cases) || 'none'} in ${formatDuration(record.durationMs)}`,
    ],
    ['Cache', describeCache(record)],
  ]
  if (record.status !== 'complete') rows.push(['Status', colors.yellow(describeStatus(record))])
  return `${colors.bold(target)} · ${describeServer(record)}\n${indent(renderTable(rows, 2))}`
}

function describeStatus({ status, cases, missing }: RunRecord): string {
  const errors = cases.filter(({ outcome }) => outcome === 'error').length
  const reasons = [
    errors > 0 && `${plural(errors, 'case')} could not be measured`,
    missing.length > 0 && `${plural(missing.length, 'case')} did not run`,
  ].filter(Boolean)
  return [status, reasons.join(', and ')].filter(Boolean).join(': ')
}
