import type { Timing, Usage } from '../client/types.ts'
import { mean, percentile, round, sum } from '../stats/summary.ts'
import type { Acceptance } from './acceptance.ts'

/** A request that succeeded, and so had at least one output event. */
export interface TimedRequest {
  timing: Timing
  usage: Usage
  /** The prompt tokens that the server had to compute. */
  prefilledTokens: number | null
}

export interface TimedLoad {
  requests: readonly TimedRequest[]
  failed: number
  durationMs: number
  clientUtilization: number
  acceptance?: Acceptance
}

export type ServingMetrics = Record<string, number | number[] | null>

/** The names and definitions are those of `vllm bench serve`, but what is unknown is `null`, not 0. */
export function servingMetrics(measurement: TimedLoad): ServingMetrics {
  const { requests, failed, durationMs, clientUtilization, acceptance } = measurement
  const duration = durationMs / 1000
  const input = total(requests.map(({ usage }) => usage.promptTokens))
  const output = total(requests.map(({ usage }) => usage.completionTokens))
  const prefilled = total(requests.map(({ prefilledTokens }) => prefilledTokens))
  const ttfts = requests.map(({ timing }) => firstOutputAt(timing) - timing.startedAt)
  const rate = acceptance?.rate ?? null

  const metrics: ServingMetrics = {
    duration,
    completed: requests.length,
    failed,
    total_input_tokens: input,
    total_output_tokens: output,
    request_throughput: over(requests.length, duration),
    output_throughput: over(output, duration),
    total_token_throughput: over(total([input, output]), duration),
    prefill_throughput: over(prefilled, sum(ttfts) / 1000),
    ...describe('ttft', ttfts),
    ...describe('tpot', requests.flatMap(timePerOutputToken)),
    ...describe('itl', requests.flatMap(gapsBetweenOutputs)),
    ...describe(
      'e2el',
      requests.map(({ timing }) => timing.endedAt - timing.startedAt),
    ),
    spec_decode_acceptance_rate: rate === null ? null : 100 * rate,
    spec_decode_acceptance_length: acceptance?.length ?? null,
    spec_decode_num_drafts: acceptance?.drafts ?? null,
    spec_decode_draft_tokens: acceptance?.draftTokens ?? null,
    spec_decode_accepted_tokens: acceptance?.acceptedTokens ?? null,
    spec_decode_per_position_acceptance_rates: acceptance?.byPosition?.map(tidy) ?? null,
    client_utilization: clientUtilization,
  }
  return Object.fromEntries(
    Object.entries(metrics).map(([name, value]) => [
      name,
      typeof value === 'number' ? tidy(value) : value,
    ]),
  )
}

/** The metrics that are single numbers. */
export const METRIC_NAMES = Object.keys(
  servingMetrics({ requests: [], failed: 0, durationMs: 0, clientUtilization: 0 }),
).filter((name) => !name.includes('per_position'))

function tidy(value: number): number {
  return round(value, 4)
}

function total(counts: readonly (number | null)[]): number | null {
  const known = counts.filter((count) => count !== null)
  return known.length === counts.length ? sum(known) : null
}

function over(count: number | null, seconds: number): number | null {
  return count === null || seconds === 0 ? null : count / seconds
}

function firstOutputAt({ outputAt, endedAt }: Timing): number {
  return outputAt[0] ?? endedAt
}

/** By tokens and not by chunks, since a chunk may carry several. */
function timePerOutputToken({ timing, usage }: TimedRequest): number[] {
  const later = (usage.completionTokens ?? 0) - 1
  return later > 0 ? [(timing.endedAt - firstOutputAt(timing)) / later] : []
}

function gapsBetweenOutputs({ timing: { outputAt } }: TimedRequest): number[] {
  return outputAt.slice(1).map((at, before) => at - (outputAt[before] ?? at))
}

function describe(name: string, values: readonly number[]): ServingMetrics {
  const average = mean(values)
  const variance = mean(values.map((value) => (value - (average ?? 0)) ** 2))
  return {
    [`mean_${name}_ms`]: average,
    [`median_${name}_ms`]: percentile(values, 50),
    [`std_${name}_ms`]: variance === null ? null : Math.sqrt(variance),
    [`p99_${name}_ms`]: percentile(values, 99),
  }
}
