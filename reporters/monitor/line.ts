import { oneLine } from '../../src/text/printable.ts'
import { formatShare } from '../facts.ts'
import { formatGauge, GAUGES, type Panel } from './panel.ts'

/** A server's latest reading as one line of a log. */
export function renderReading({ name, history, problem }: Panel, at: Date): string {
  const now = history.at(-1)
  if (!now) return renderLine(name, `no metrics: ${problem}`, at)
  const positions = now.acceptanceByPosition.map(formatShare).join(' ')
  const facts = [
    now.restarted && 'restarted',
    ...GAUGES.map((gauge) => `${gauge.label} ${formatGauge(gauge, now)}`),
    positions && `by position ${positions}`,
  ]
  return renderLine(name, facts.filter(Boolean).join(' · '), at)
}

export function renderLine(name: string, text: string, at: Date): string {
  return oneLine(`${at.toISOString().replace(/\.\d+/, '')} ${name}: ${text}`)
}
