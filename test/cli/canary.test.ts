import { describe, expect, it } from 'vitest'
import { watchCanary } from '../../src/cli/canary.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { createTarget } from '../../src/settings/target.ts'
import { warehouse } from '../suites/stability/support.ts'
import { isCompletion, json, proxy } from '../support/servers.ts'

async function watch({ baseUrl }, rounds, afterEach = (_results) => {}) {
  const resolved = resolveSettings({ name: 'default', flags: { baseUrl } })
  const stop = new AbortController()
  const results = []
  const code = await watchCanary(createTarget('default', process.cwd(), resolved, []), {
    intervalSeconds: 0.001,
    signal: stop.signal,
    onResult(result) {
      if (results.push(result) === rounds) stop.abort()
      afterEach(results)
    },
  })
  return { code, health: results.map(({ healthy }) => healthy), last: results.at(-1).message }
}

describe('the canary watch', () => {
  it('costs a healthy server two small requests a round, and ends with 0', async () => {
    const server = await warehouse()
    const served = []
    const result = await watch(server, 3, () => served.push(server.usage.requests))
    expect(result).toEqual({ code: 0, health: [true, true, true], last: 'healthy' })
    expect(served[2] - served[1]).toBe(2)
  })

  it("ends with 1 once other people's traffic has made the server degenerate", async () => {
    const server = await warehouse({ faults: ['nan-after-text'] })
    let poisoned = false
    const front = await proxy(server, async () => {
      const body = JSON.stringify({ messages: [{ role: 'user', content: 'TRIGGER' }] })
      if (poisoned) await fetch(`${server.baseUrl}/chat/completions`, { method: 'POST', body })
    })
    const result = await watch(front, 9, ({ length }) => {
      poisoned = length === 2
    })
    expect(result).toMatchObject({ code: 1, health: [true, true, false] })
    expect(result.last).toMatch(/^degenerate-output: .*"!"/)
  })

  it.each([
    ['degenerate', 1],
    ['leak-after=16', 1],
    ['tools-off', 0],
  ])('ends the fault %s with %i', async (fault, code) => {
    expect((await watch(await warehouse({ faults: [fault] }), 4)).code).toBe(code)
  })

  it.each([
    [2, 3, [true, false]],
    [3, 0, [true, false, true]],
  ])('outlasts an outage, and stopped after %i rounds gives %i', async (rounds, code, health) => {
    let down = false
    const front = await proxy(await warehouse(), (request, response) => {
      if (down && isCompletion(request)) json(response, { error: { message: 'Down.' } }, 502)
      return response.headersSent
    })
    const result = await watch(front, rounds, ({ length }) => {
      down = length === 1
    })
    expect(result).toMatchObject({ code, health })
  })
})
