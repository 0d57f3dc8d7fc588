import { expect, it } from 'vitest'
import { run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

it('pays at least 50 times less prefill for a 15 × 14 sweep at 260K than cold requests would', {
  tags: 'slow',
}, async () => {
  const server = await simulator({ contextSize: 260_000 })
  const record = await run({
    baseUrl: server.baseUrl,
    short: true,
    contextPressureSweep: '0.3-1',
    sweepSteps: 14,
  })
  expect(record.score).toBe(100)
  const firstPrompts = record.cases.reduce((total, { promptTokens }) => total + promptTokens, 0)
  const paid = server.usage.promptTokens - server.usage.cachedTokens
  expect(firstPrompts / paid).toBeGreaterThan(50)
})

it("defeats the cache with the server's own switch, and reports that nothing was cached", async () => {
  const record = await run({
    simulator: true,
    contextSize: '16k',
    scenarios: 'TC-01 TC-02',
    contextPressure: 0.5,
    cache: 'cold',
  })
  expect(record).toMatchObject({ score: 100, cache: { mode: 'cold', cachedTokens: 0 } })
})

it('defeats the cache of a server with no switch by a nonce at the start of the prompt', async () => {
  const server = await proxy(await simulator({ contextSize: 16_384 }), ({ path }, response) => {
    if (path === '/v1/models') json(response, { data: [{ id: 'any', max_model_len: 16_384 }] })
    return response.headersSent
  })
  const record = await run({
    baseUrl: server.baseUrl,
    scenarios: 'TC-01 TC-02',
    contextPressure: 0.5,
    cache: 'cold',
  })
  expect(record).toMatchObject({ score: 100, server: { engine: 'unknown' } })
  expect(record.cache.cachedTokens / record.cache.promptTokens).toBeLessThan(0.01)
  expect(server.requests.filter(isCompletion).some(({ body }) => body.cache_salt)).toBe(false)
})

it('ends the filler at a cache block, so that a request prefills little more than its own turns', async () => {
  const wasteWith = async (cacheBlock) => {
    const { baseUrl } = await simulator({ cacheBlockSize: 1600 })
    const flags = { scenarios: 'TC-01 TC-02', contextPressure: 0.5, cacheBlock, parallel: 1 }
    const { promptTokens, cachedTokens, metrics } = (await run({ baseUrl, ...flags })).cases[1]
    expect(Math.abs(promptTokens / metrics.targetPromptTokens - 1)).toBeLessThan(0.01)
    return promptTokens - cachedTokens
  }
  expect(await wasteWith(undefined)).toBeLessThan(150)
  expect(await wasteWith(1)).toBeGreaterThan(500)
})
