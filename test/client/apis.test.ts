import { describe, expect, it } from 'vitest'
import { outcomesOf, run } from '../support/run.ts'
import { proxy, simulator } from '../support/servers.ts'

describe.each(['messages', 'responses'])('--api %s', (api) => {
  it.each([false, true])('passes the core scenarios (no stream: %s)', async (noStream) => {
    const { baseUrl, requests } = await proxy(await simulator())
    const record = await run({ baseUrl, api, noStream, short: true })

    expect(outcomesOf(record)).toEqual(Array(15).fill('pass'))
    expect(record.cases.flatMap(({ warnings }) => warnings)).toEqual([])
    const posted = requests.filter(({ body }) => body && 'stream' in body)
    expect(new Set(posted.map(({ path }) => path))).toEqual(new Set([`/v1/${api}`]))
  })

  it('sizes a prompt as chat does, and counts the cached part in', async () => {
    const flags = { simulator: true, scenarios: 'TC-01', contextPressure: 0.5, contextSize: '32k' }
    const [chat] = (await run(flags)).cases
    const [first, second] = (await run({ ...flags, api, trials: 2 })).cases
    expect([first.promptTokens, second.promptTokens]).toEqual(Array(2).fill(chat.promptTokens))
    expect(second.cachedTokens).toBeGreaterThan(chat.promptTokens * 0.99)

    const cold = await run({ ...flags, api, trials: 2, cache: 'cold' })
    expect(cold.cases.map(({ cachedTokens }) => cachedTokens)).toEqual([0, 0])
  })
})
