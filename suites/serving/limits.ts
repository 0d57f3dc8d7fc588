import { UsageError } from '../../src/errors.ts'
import { METRIC_NAMES, type ServingMetrics } from '../../src/load/serving-metrics.ts'
import type { Verdict } from '../../src/run/case.ts'
import { round } from '../../src/stats/summary.ts'
import { didYouMean } from '../../src/text/nearest.ts'
import type { ServingSettings } from './definition.ts'

function limitsOf({ perfMax = {}, perfMin = {} }: ServingSettings) {
  return [
    ...Object.entries(perfMax).map(([name, limit]) => ({ name, limit, side: 'over' })),
    ...Object.entries(perfMin).map(([name, limit]) => ({ name, limit, side: 'under' })),
  ]
}

export function checkLimitNames(settings: ServingSettings): void {
  const unknown = limitsOf(settings).find(({ name }) => !METRIC_NAMES.includes(name))?.name
  if (unknown === undefined) return
  const hint =
    didYouMean(unknown, METRIC_NAMES) ||
    didYouMean(`${unknown}_ms`, METRIC_NAMES) ||
    ` They are ${METRIC_NAMES.join(', ')}.`
  throw new UsageError(`there is no serving metric ${unknown} to set a limit on.${hint}`)
}

/** A limit on a figure that the server does not give is not met, and not broken either. */
export function judgeLimits(metrics: ServingMetrics, settings: ServingSettings): Verdict {
  const broken: string[] = []
  const unknown: string[] = []
  for (const { name, limit, side } of limitsOf(settings)) {
    const value = metrics[name]
    if (typeof value !== 'number') unknown.push(name)
    else if (side === 'over' ? value > limit : value < limit) {
      broken.push(`${name} is ${round(value, 2)}, ${side} its limit of ${limit}`)
    }
  }
  if (broken.length > 0) {
    return {
      outcome: 'fail',
      cause: 'wrong-behaviour',
      fault: 'missed-limit',
      message: broken.join('; '),
      missedLimit: true,
    }
  }
  if (unknown.length === 0) return { outcome: 'pass' }
  const message = `${unknown.join(' and ')} could not be measured on this server, so the limit was not checked. Have the server report it, or drop the limit.`
  return { outcome: 'error', cause: 'harness-error', message }
}
