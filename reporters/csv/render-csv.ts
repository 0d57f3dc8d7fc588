import type { RunRecord } from '../../src/run/record.ts'
import { csvText } from './csv-text.ts'

const FIELDS = [
  'id',
  'suite',
  'scenario',
  'category',
  'length',
  'pressure',
  'trial',
  'outcome',
  'cause',
  'score',
  'promptTokens',
  'cachedTokens',
  'durationMs',
  'message',
] as const

/** A row for each case, with a column for each metric that any case has. */
export function renderCsv({ id, target, simulated, cases }: RunRecord): string {
  const metrics = [...new Set(cases.flatMap((result) => Object.keys(result.metrics)))]
  return csvText([
    ['run', 'target', 'simulated', ...FIELDS, ...metrics],
    ...cases.map((result) => [
      id,
      target,
      simulated,
      ...FIELDS.map((field) => result[field]),
      ...metrics.map((key) => result.metrics[key]).map((v) => (Array.isArray(v) ? v.join(' ') : v)),
    ]),
  ])
}
