import { expect, it } from 'vitest'
import { acceptanceFromCounters, acceptanceFromReplies } from '../../src/load/acceptance.ts'
import { createActivityMeter } from '../../src/load/activity.ts'
import { applyLoad } from '../../src/load/apply-load.ts'
import { servingMetrics } from '../../src/load/serving-metrics.ts'
import { createRandom } from '../../src/random.ts'
import { countedBetween, parseMetrics } from '../../src/server/metrics.ts'

const request = (outputAt, endedAt, promptTokens, completionTokens) => ({
  timing: { startedAt: 0, outputAt, endedAt },
  usage: { promptTokens, completionTokens, cachedTokens: 0 },
  prefilledTokens: promptTokens,
})
const measure = (requests, rest = {}) =>
  servingMetrics({ requests, failed: 0, durationMs: 1000, clientUtilization: 0, ...rest })

const page = (drafts, tokens, accepted, engine = 'vllm') => `
# TYPE ${engine}:spec_decode_num_drafts_total counter
${engine}:spec_decode_num_drafts_total{engine="0"} ${drafts}.0
${engine}:spec_decode_num_drafts_created{engine="0"} 1.7e+09
${engine}:spec_decode_num_draft_tokens_total{engine="0"} ${tokens}
${engine}:spec_decode_num_accepted_tokens_total{engine="0"} ${accepted - 1}
${engine}:spec_decode_num_accepted_tokens_total{engine="1"} 1
${engine}:spec_decode_num_accepted_tokens_per_pos_total{engine="0",position="1"} ${drafts / 4}
${engine}:spec_decode_num_accepted_tokens_per_pos_total{engine="0",position="0"} ${drafts / 2}`
const between = (before, after) =>
  countedBetween(parseMetrics(before).counters, parseMetrics(after).counters)

it('gives the figures of a published vllm bench serve run from its counters', () => {
  const counted = between(page(100, 1500, 200), page(3817, 57_255, 6729))
  const requests = Array.from({ length: 50 }, (_, at) =>
    request([1], 2, at ? 243 : 266, at ? 204 : 233),
  )
  const metrics = measure(requests, {
    durationMs: 83_410,
    acceptance: acceptanceFromCounters(counted),
  })
  expect(metrics).toMatchObject({
    total_input_tokens: 12_173,
    total_output_tokens: 10_229,
    request_throughput: expect.closeTo(0.6, 2),
    output_throughput: expect.closeTo(122.6, 1),
    total_token_throughput: expect.closeTo(268.6, 1),
    spec_decode_num_drafts: 3717,
    spec_decode_draft_tokens: 55_755,
    spec_decode_accepted_tokens: 6529,
    spec_decode_acceptance_rate: expect.closeTo(11.71, 2),
    spec_decode_acceptance_length: expect.closeTo(2.76, 2),
    spec_decode_per_position_acceptance_rates: [0.5, 0.25],
  })
})

it('takes TPOT by token and ITL by chunk, and leaves a one-token reply out of both', () => {
  const metrics = measure([request([100, 140, 180], 180, 500, 9), request([300], 310, 500, 1)])
  expect(metrics).toMatchObject({
    ...{ mean_ttft_ms: 200, median_ttft_ms: 200, std_ttft_ms: 100, p99_ttft_ms: 298 },
    ...{ mean_tpot_ms: 10, mean_itl_ms: 40, mean_e2el_ms: 245, prefill_throughput: 2500 },
  })
})

it('leaves what the server did not count unknown', () => {
  expect(measure([request([100, 140], 140, null, null)])).toMatchObject({
    ...{ mean_ttft_ms: 100, mean_tpot_ms: null, output_throughput: null },
    ...{ prefill_throughput: null, spec_decode_acceptance_rate: null },
  })
})

it('finds no acceptance in counters that stood still, and no difference across a restart', () => {
  const still = page(8, 8, 8, 'llamacpp')
  expect(acceptanceFromCounters(between(still, still))).toBeUndefined()
  expect(between(page(80, 80, 80), page(8, 8, 8))).toBeUndefined()
})

it("adds up llama.cpp's figures for each request, which give a rate but no length", () => {
  const replies = [{ draft_n: 30, draft_n_accepted: 9 }, {}, { draft_n: 10, draft_n_accepted: 1 }]
  const acceptance = acceptanceFromReplies(replies.map((serverTimings) => ({ serverTimings })))
  expect(acceptance).toMatchObject({ rate: 0.25, length: null, drafts: null })
})

it('reads past lines that are not Prometheus text, and averages shares over engines', () => {
  const { gauges } = parseMetrics(
    [
      '<html>',
      'vllm:num_requests_running{broken',
      'vllm:num_requests_running{model_name="a \\"b\\" }"} 2\r',
      'vllm:num_requests_running{engine="1"} 3 1700000000',
      'vllm:num_requests_waiting NaN',
      'vllm:kv_cache_usage_perc{engine="0"} 0.25',
      'vllm:kv_cache_usage_perc{engine="1"} 7.5e-01',
    ].join('\n'),
  )
  expect(gauges).toMatchObject({ running: 5, waiting: null, kvUse: 0.5 })
})

it('meters rates between readings, and starts afresh after a restart', () => {
  const meter = createActivityMeter()
  const read = (tokens, at) => meter(parseMetrics(`vllm:generation_tokens_total ${tokens}`), at)
  expect([read(100, 0), read(300, 2000), read(5, 3000), read(55, 4000)]).toMatchObject([
    { outputRate: null, restarted: false },
    { outputRate: 100, acceptanceRate: null },
    { outputRate: null, restarted: true },
    { outputRate: 50, restarted: false },
  ])
})

it("takes SGLang's gauges as they stand", () => {
  const meter = createActivityMeter()
  const metrics = parseMetrics('sglang:spec_accept_length 2.5\nsglang:spec_accept_rate 0.5')
  meter(metrics, 0)
  expect(meter(metrics, 1000)).toMatchObject({ acceptanceLength: 2.5, acceptanceRate: 0.5 })
})

it('fills every slot and no more, and starts nothing after a fatal result', async () => {
  let [open, most] = [0, 0]
  const held = []
  const { results } = await applyLoad({
    ...{ count: 50, concurrency: 4, random: createRandom(1), signal: AbortSignal.any([]) },
    async send(index) {
      most = Math.max(most, ++open)
      await new Promise((release) => {
        held.push(release)
        if (held.length === 4) setTimeout(() => held.splice(0).map((go) => go()))
      })
      open--
      return index
    },
    isFatal: (index) => index === 4,
  })
  expect({ most, results }).toEqual({ most: 4, results: [0, 1, 2, 3, 4, 5, 6, 7] })
})

it('fills its slots in a few turns of the event loop when those are slow', async () => {
  let turns = 0
  const busy = () => {
    turns++
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
    next = setImmediate(busy)
  }
  let next = setImmediate(busy)
  await applyLoad({
    ...{ count: 100, concurrency: 100, random: createRandom(1), signal: AbortSignal.any([]) },
    ...{ send: async () => {}, isFatal: () => false },
  })
  clearImmediate(next)
  expect(turns).toBeLessThan(50)
})
