import { formatKl } from '../../src/probabilities/shift.ts'
import { storedShift } from '../../src/probabilities/stored-shift.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { type Cell, type Section, section } from './blocks.ts'

const show = (kl?: number): string => (kl === undefined ? '—' : formatKl(kl))

/** How far token probabilities moved, for the cases that measured it. A pass has a size too. */
export function probabilitiesSection({ cases }: RunRecord): Section[] {
  const rows = cases.flatMap((result): Cell[][] => {
    const { kl, low, high, noise, threshold } = storedShift(result)
    if (kl === undefined || threshold === undefined) return []
    const { scenario, outcome } = result
    const verdict = { text: outcome, tone: outcome, about: result }
    return [
      [scenario, verdict, show(kl), `${show(low)} to ${show(high)}`, show(noise), show(threshold)],
    ]
  })
  const head = ['', '', 'Mean KL', '95% interval', 'Noise', 'Limit']
  return section('Token probabilities', { type: 'table', head, rows, left: 2 })
}
