import { expect, it, onTestFinished } from 'vitest'
import { run } from '../support/run.ts'
import { startLlamaServer } from './llama-server.ts'

it('finds no instability in llama-server, although its model is too weak for the probes', async () => {
  const { baseUrl, stop } = await startLlamaServer()
  onTestFinished(stop)
  const flags = { suites: ['stability'], soakRequests: 13, contextSize: 1600, maxTokens: 8 }
  const { cases } = await run({ baseUrl, ...flags })
  expect(cases.filter(({ cause }) => cause)).toEqual([])

  const { totals } = cases.find(({ scenario }) => scenario === 'warm-cache')
  expect(totals.cachedTokens / totals.promptTokens).toBeGreaterThan(0.7)
})
