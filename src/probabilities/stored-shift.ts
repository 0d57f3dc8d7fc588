import type { CaseResult } from '../run/result.ts'
import type { JudgedShift } from './shift.ts'

/** The names under which a record keeps a shift among a case's metrics. */
const NAMES = { kl: 'kl', low: 'klLow', high: 'klHigh', noise: 'klNoise', threshold: 'klThreshold' }

type KlFigure = keyof typeof NAMES
const FIGURES = Object.keys(NAMES) as KlFigure[]

export function storeShift(metrics: CaseResult['metrics'], shift: JudgedShift): void {
  for (const figure of FIGURES) {
    const value = shift[figure]
    metrics[NAMES[figure]] = value && Number(value.toPrecision(3))
  }
}

/** The figures of the shift that a case of any suite measured. */
export function storedShift({ metrics }: CaseResult): Partial<Record<KlFigure, number>> {
  const entries = FIGURES.map((figure) => [figure, metrics[NAMES[figure]]])
  return Object.fromEntries(entries.filter(([, value]) => typeof value === 'number'))
}
