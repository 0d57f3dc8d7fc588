import type { Activity } from '../../src/load/activity.ts'
import { formatCount } from '../../src/text/format.ts'
import { formatShare } from '../facts.ts'
import { formatFigure } from '../speed-rows.ts'

/** All that the monitor shows of one server. */
export interface Panel {
  name: string
  url: string
  /** Oldest first. `null` is a moment at which the server gave no metrics. */
  history: (Activity | null)[]
  /** Why the last reading failed, if it did. */
  problem?: string
  restarts: number
  canary?: { healthy: boolean; message: string }
}

export interface Gauge {
  key: Exclude<keyof Activity, 'acceptanceByPosition' | 'restarted'>
  label: string
  format(value: number): string
  /** The top of its chart. By default the highest value shown. */
  top?: number
}

export const GAUGES: Gauge[] = [
  { key: 'outputRate', label: 'output tok/s', format: formatFigure },
  { key: 'promptRate', label: 'prompt tok/s', format: formatFigure },
  { key: 'running', label: 'running', format: formatCount },
  { key: 'waiting', label: 'waiting', format: formatCount },
  { key: 'kvUse', label: 'KV use', format: formatShare, top: 1 },
  { key: 'cacheHitRate', label: 'cache hits', format: formatShare, top: 1 },
  { key: 'acceptanceRate', label: 'acceptance', format: formatShare, top: 1 },
  { key: 'acceptanceLength', label: 'tokens/step', format: formatFigure },
]

export function formatGauge({ key, format }: Gauge, activity: Activity | null | undefined): string {
  const value = activity?.[key] ?? null
  return value === null ? '?' : format(value)
}
