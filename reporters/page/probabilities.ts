import { formatKl } from '../../src/probabilities/shift.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { type Cell, type Section, section } from './blocks.ts'

/** How far token probabilities moved, for the cases that measured it. A pass has a size too. */
export function probabilitiesSection({ cases }: RunRecord): Section[] {
  const rows = cases.flatMap((result): Cell[][] => {
    const [kl, low, high, noise, threshold] = ['kl', 'klLow', 'klHigh', 'klNoise', 'klThreshold']
      .map((name) => result.metrics[name])
      .map((value) => (typeof value === 'number' ? formatKl(value) : undefined))
    if (!kl || !threshold) return []
    const { scenario, outcome } = result
    const verdict = { text: outcome, tone: outcome, about: result }
    return [[scenario, verdict, kl, `${low} to ${high}`, noise ?? '—', threshold]]
  })
  const head = ['', '', 'Mean KL', '95% interval', 'Noise', 'Limit']
  return section('Token probabilities', { type: 'table', head, rows, left: 2 })
}
