import { afterAll, beforeAll, expect, it } from 'vitest'
import { APIS } from '../../src/client/formats.ts'
import { getWeather } from '../../suites/protocol/probes/tools.ts'
import { connectTo } from '../client/support.ts'
import { run } from '../support/run.ts'
import { startLlamaServer } from './llama-server.ts'

let server

beforeAll(async () => {
  server = await startLlamaServer()
})
afterAll(() => server?.stop())

it("finds llama.cpp's real bug on Responses, and nothing on the APIs that lack it", async () => {
  const probes = ['usage', 'max-tokens', 'overlong']
  const scenarios = probes.flatMap((probe) => APIS.map((api) => `${api}/${probe}`))
  const { cases } = await run({
    baseUrl: server.baseUrl,
    suites: 'protocol',
    scenarios,
    maxTokens: 64,
  })

  expect(cases).toHaveLength(9)
  expect(cases.filter(({ outcome }) => outcome !== 'pass')).toMatchObject([
    {
      scenario: 'responses/max-tokens',
      cause: 'protocol-violation',
      message: expect.stringMatching(
        /status is "completed"[\s\S]*responses and chat APIs disagree/,
      ),
    },
  ])
})

it.each(APIS)('replays a tool loop on %s, counts it exactly, and can make it cold', async (api) => {
  const { client, tokens } = await connectTo(server, { api, noWarmup: true, maxTokens: 1 })
  const call = { id: 'call00000', name: getWeather.name, arguments: '{"city":"Oslo"}' }
  const request = {
    tools: [getWeather.spec()],
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: 'What is the weather in Oslo?' },
      { role: 'assistant', content: '', calls: [call] },
      { role: 'tool', callId: call.id, content: '23' },
    ],
  }
  const usageOf = async (cache) => (await client.send(request, { cache })).reply.usage
  const [, warm, cold] = [await usageOf('shared'), await usageOf('shared'), await usageOf('cold')]

  expect([await tokens.method(), await tokens.count(request)]).toEqual([
    'tokenizer',
    warm.promptTokens,
  ])
  expect(warm.cachedTokens).toBe(warm.promptTokens - 1)
  // A nonce cannot come before the template's own first tokens.
  expect(cold.cachedTokens).toBeLessThan(api === 'messages' ? 12 : 1)
})
