import { type Counters, countedBetween, type ServerMetrics } from '../server/metrics.ts'
import { acceptanceFromCounters } from './acceptance.ts'

/** What a server is doing at one moment. Shares are from 0 to 1, and `null` is unknown. */
export interface Activity {
  outputRate: number | null
  promptRate: number | null
  acceptanceRate: number | null
  acceptanceLength: number | null
  acceptanceByPosition: number[]
  kvUse: number | null
  cacheHitRate: number | null
  running: number | null
  waiting: number | null
  /** Its counters fell since the last reading. */
  restarted: boolean
}

/** Shares are taken over this many readings, since one holds too few drafts to tell much. */
const WINDOW = 10

/** Turns successive readings of one server's metrics into its activity. `at` is in milliseconds. */
export function createActivityMeter(): (metrics: ServerMetrics, at: number) => Activity {
  let readings: { counters: Counters; at: number }[] = []
  let last: Activity | undefined

  return ({ counters, gauges }, at) => {
    const previous = readings.at(-1)
    const step = previous && countedBetween(previous.counters, counters)
    const restarted = previous !== undefined && !step
    if (restarted) [readings, last] = [[], undefined]
    const perSecond = (count: number | null = null): number | null =>
      previous && count !== null && at > previous.at ? (count * 1000) / (at - previous.at) : null

    // The first reading gives the shares since the server started. An idle server keeps its last.
    const recent = (readings[0] && countedBetween(readings[0].counters, counters)) ?? counters
    const acceptance = acceptanceFromCounters(recent)
    const { cacheHits, cacheQueries } = recent
    const hitRate = cacheQueries && cacheHits !== null ? cacheHits / cacheQueries : null
    readings = [...readings.slice(1 - WINDOW), { counters, at }]
    last = {
      outputRate: perSecond(step?.liveOutputTokens ?? step?.outputTokens),
      promptRate: perSecond(step?.livePromptTokens ?? step?.promptTokens),
      // SGLang's gauges read zero with speculation off.
      acceptanceRate: acceptance?.rate ?? (gauges.acceptanceRate || (last?.acceptanceRate ?? null)),
      acceptanceLength:
        (gauges.acceptanceLength || acceptance?.length) ?? last?.acceptanceLength ?? null,
      acceptanceByPosition: acceptance?.byPosition ?? last?.acceptanceByPosition ?? [],
      kvUse: gauges.kvUse,
      cacheHitRate: hitRate ?? gauges.cacheHitRate ?? last?.cacheHitRate ?? null,
      running: gauges.running,
      waiting: gauges.waiting,
      restarted,
    }
    return last
  }
}
