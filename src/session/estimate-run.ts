import { recordingFactor } from '../gate/repeat-for-baseline.ts'
import { secondsByBaseline } from '../gate/time-by-suite.ts'
import type { Case } from '../run/case.ts'
import { ASSUMED_WINDOW, estimateSeconds } from '../run/estimate.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { Server } from '../server/connect.ts'
import { measurePace, SPARK_PACE } from '../server/measure-pace.ts'
import type { Settings } from '../settings/schema.ts'
import { formatRoughTime } from '../text/format.ts'

/** A run that a DGX Spark ends sooner than this is not worth the requests that would time it. */
const WORTH_MEASURING_SECONDS = 300

export interface Estimate {
  seconds: number
  /** Where the speeds came from. */
  source: 'baseline' | 'warm-up' | 'reference'
}

interface PlannedRun {
  cases: readonly Case[]
  settings: Settings
  baseline?: Baseline
}

/** It contacts no server. */
export function estimateOffline(
  { cases, settings, baseline }: PlannedRun,
  known?: number,
): Estimate {
  const seconds = secondsByBaseline(cases, baseline, settings)
  const factor = recordingFactor(cases, settings)
  if (seconds !== undefined) return { seconds: factor * seconds, source: 'baseline' }
  const window =
    known ?? settings.contextSize ?? (Number(baseline?.server.window) || ASSUMED_WINDOW)
  return {
    seconds: factor * estimateSeconds(cases, settings, window, SPARK_PACE),
    source: 'reference',
  }
}

/** By the baseline's times, or else by a few requests. `undefined` when neither tells. */
export async function estimateOn(
  server: Server,
  planned: PlannedRun,
  signal?: AbortSignal,
): Promise<Estimate | undefined> {
  const { cases, settings } = planned
  const window = server.facts.contextSize ?? ASSUMED_WINDOW
  const offline = estimateOffline(planned, window)
  if (offline.source === 'baseline') return offline
  // Named cases are an experiment, which no other request may disturb.
  const mayAsk = !settings.noWarmup && !settings.cases && server.facts.url !== ''
  if (!mayAsk || offline.seconds < WORTH_MEASURING_SECONDS) return undefined
  const pace = await measurePace(server, signal)
  const factor = recordingFactor(cases, settings)
  return (
    pace && { seconds: factor * estimateSeconds(cases, settings, window, pace), source: 'warm-up' }
  )
}

const SOURCES = {
  baseline: "at the baseline's speed",
  'warm-up': 'at the speed of the warm-up',
  reference: 'for a 27B model that thinks, on a DGX Spark',
}

export function describeEstimate({ seconds, source }: Estimate): string {
  return `about ${formatRoughTime(seconds)} ${SOURCES[source]}`
}
