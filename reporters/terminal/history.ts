import type { RunRecord } from '../../src/run/record.ts'
import { formatDuration, shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { describeScore } from '../facts.ts'
import { verdictOf } from '../page/verdict.ts'
import { createStyle, paint, type TerminalOptions } from './style.ts'
import { renderTable } from './table.ts'

/** A line for each run. Its id already says when it started and which target it was. */
export function renderHistory(records: readonly RunRecord[], options?: TerminalOptions): string {
  const style = createStyle(options)
  const rows = records.map((record) => {
    const { word, tone } = verdictOf(record)
    const { server, settings, scores, simulated } = record
    const headline = scores.find(({ score }) => score !== null) ?? scores[0]
    const served = [
      ...(simulated ? ['simulated'] : [server.model, server.engine, server.version]),
      ...Object.entries(settings.label ?? {}).map((pair) => pair.join('=')),
    ]
    return [
      oneLine(record.id),
      paint(tone, word, style),
      headline ? describeScore(headline) : '',
      oneLine(headline?.suite ?? '') + (scores.length > 1 ? ` +${scores.length - 1}` : ''),
      formatDuration(record.durationMs),
      served.flatMap((part) => (part ? shorten(oneLine(part), 40) : [])).join(' '),
    ]
  })
  const head = ['run', 'verdict', 'score', 'suite', 'took', 'served by'].map(style.colors.bold)
  return renderTable([head, ...rows], head.length)
}
