import { expect, it, onTestFinished } from 'vitest'
import { run } from '../support/run.ts'
import { startLlamaServer } from './llama-server.ts'

it('neither blames nor scores llama-server when its model is too weak for any canary', async () => {
  const { baseUrl, stop } = await startLlamaServer()
  onTestFinished(stop)
  const flags = { suites: ['stability'], soakRequests: 13, contextSize: 1600, maxTokens: 8 }
  const { cases, score } = await run({ baseUrl, ...flags })
  expect(new Set(cases.map(({ cause }) => cause))).toEqual(new Set(['no-right-reply']))
  expect(score).toBeNull()
})
