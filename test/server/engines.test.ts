import { describe, expect, it } from 'vitest'
import { createActivityMeter } from '../../src/load/activity.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import { fetchMetrics, parseMetrics } from '../../src/server/metrics.ts'
import { connectTo, HELLO, sayOk } from '../client/support.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, json, proxy, serve, simulator } from '../support/servers.ts'

/** A server with these routes. Each takes the request and its query, and 400s with no answer. */
const fake = (routes) =>
  serve((request, response) => {
    if (isCompletion(request)) return sayOk(response)
    const { pathname, searchParams } = new URL(request.path, 'http://127.0.0.1')
    const answer = routes[pathname]?.(request, searchParams)
    if (typeof answer === 'string') return response.end(answer)
    json(response, answer || { error: 'no' }, answer ? 200 : routes[pathname] ? 400 : 404)
  })
const listing = (entry) => () => ({ data: [{ id: 'm', ...entry }] })

describe('SGLang', () => {
  const sglang = (info) =>
    fake({
      '/v1/models': listing({ owned_by: 'sglang', max_model_len: 32_768 }),
      '/server_info': () => info,
    })

  it.each([
    [20_000, 20_000],
    [32_762, 32_768],
    [undefined, 32_768],
  ])('with a longest prompt of %s has a window of %i', async (max_req_input_len, window) => {
    expect((await connectTo(await sglang({ max_req_input_len }))).facts.contextSize).toBe(window)
  })

  it("gets the Messages API's own switch for thinking", async () => {
    const { client } = await connectTo(await sglang({}), { noThink: true })
    expect(client.complete({ ...HELLO, api: 'messages' }).extraBody).toEqual({
      thinking: { type: 'disabled' },
    })
  })

  it('is counted with the tool_choice under which it renders no tools', async () => {
    const { baseUrl } = await proxy(await simulator({ contextSize: 8192 }), (request) => {
      if (request.body?.tool_choice !== 'none') return false
      request.raw = JSON.stringify({ ...request.body, tools: undefined, tool_choice: undefined })
      return false
    })
    const { cases } = await run({ baseUrl, scenarios: 'TC-44', contextPressure: 0.5 })
    expect(cases[0].promptTokens / cases[0].metrics.targetPromptTokens).toBeCloseTo(1, 1)
    expect(cases[0].outcome).not.toBe('error')
  })

  it('shows its speed while a request runs, and its cache hits', () => {
    const page = (tokens) =>
      parseMetrics(
        [
          'sglang:generation_tokens_total 5',
          'sglang:prompt_tokens_total 1000',
          'sglang:cached_tokens_total{cache_source="device"} 200',
          'sglang:cached_tokens_total{cache_source="host"} 50',
          `sglang:realtime_tokens_total{mode="decode"} ${tokens}`,
          `sglang:realtime_tokens_total{mode="prefill_compute"} ${10 * tokens}`,
        ].join('\n'),
      )
    const meter = createActivityMeter()
    meter(page(10), 0)
    expect(meter(page(40), 1000)).toMatchObject({
      outputRate: 30,
      promptRate: 300,
      cacheHitRate: 0.25,
    })
    expect(page(0).counters.cacheHits).toBe(250)
  })
})

it("names the model on each of a llama.cpp router's routes", async () => {
  const { connection, facts, tokens } = await connectTo(
    await fake({
      '/v1/models': listing({ owned_by: 'llamacpp', status: { value: 'loaded' } }),
      '/props': (_, query) => ({
        default_generation_settings: { n_ctx: query.has('model') ? 4096 : 0 },
      }),
      '/apply-template': ({ body }) => body.model && { prompt: body.messages[0].content },
      '/tokenize': ({ body }) => body.model && { tokens: Array(Math.max(20, body.content.length)) },
      '/metrics': (_, query) => query.get('model') === 'm' && 'llamacpp:requests_processing 2',
    }),
  )
  expect([facts.contextSize, await tokens.method()]).toEqual([4096, 'tokenizer'])
  const { gauges } = await fetchMetrics(connection, {}, new AbortController().signal)
  expect(gauges.running).toBe(2)
})

it.each([
  [{ loaded_context_length: 8192 }, 8192],
  [{}, null],
])(
  "takes LM Studio's window from the loaded model, never from its ceiling",
  async (loaded, contextSize) => {
    const native = listing({ max_context_length: 131_072, ...loaded })
    const { facts } = await connectTo(
      await fake({ '/v1/models': listing(), '/api/v0/models': native }),
    )
    expect(facts).toMatchObject({ engine: 'lm-studio', contextSize })
  },
)

it("sends the Messages API's headers on every route", async () => {
  const { baseUrl } = await proxy(await simulator(), ({ headers }, response) => {
    if (headers['x-api-key'] === 'the-key' && headers['anthropic-version']) return false
    json(response, { error: { message: 'x-api-key header is required' } }, 401)
    return true
  })
  const record = await run({ baseUrl, api: 'messages', apiKey: 'the-key', scenarios: 'TC-01' })
  expect(outcomesOf(record)).toEqual(['pass'])
})

describe('a tokenizer route whose count stops', () => {
  async function stoppingAt(most) {
    const upstream = await simulator({ contextSize: 32_768 })
    return connectTo(
      await proxy(upstream, async ({ path, raw }, response) => {
        if (path !== '/tokenize') return false
        const answer = await fetch(new URL(path, upstream.baseUrl), { method: 'POST', body: raw })
        json(response, { count: Math.min(most, (await answer.json()).count) })
        return true
      }),
    )
  }

  it('early is passed over for usage', async () => {
    const server = await stoppingAt(512)
    const { expectedTokens, targetTokens } = await sizerFor(server, 1).atLevel(HELLO, 0.9)
    expect(await server.tokens.method()).toBe('usage')
    expect(expectedTokens / targetTokens).toBeCloseTo(1, 1)
  })

  it('late is named in an error', async () => {
    const sized = sizerFor(await stoppingAt(8192), 1).atLevel(HELLO, 0.9)
    await expect(sized).rejects.toThrow(/tokenizer route stops counting at 8,192/)
  })
})
