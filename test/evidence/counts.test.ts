import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/terminal/report.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { groupsOf } from '../../src/run/reply-counts.ts'
import { sum } from '../../src/stats/summary.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

const countOf = (record, condition) =>
  sum(
    groupsOf(record.evidence.replies)
      .filter(({ conditions }) => !condition || conditions.includes(condition))
      .map(({ count }) => count),
  )

it("counts every reply, a suite's controls and the tries alone among them", async () => {
  const server = await simulator({ faults: ['leak'] })
  const scenarios = ['chat/answer', 'chat/quotes', 'chat/nested']
  const flags = { suites: ['protocol'], api: 'chat', scenarios, noWarmup: true }
  const record = await run({ ...flags, baseUrl: server.baseUrl })
  expect(countOf(record)).toBe(server.usage.requests)
  expect(countOf(record)).toBeGreaterThan(sum(record.cases.map(({ totals }) => totals.requests)))
})

it('knows a cached prefix on a server that gives no counts, as vLLM by default', {
  tags: 'slow',
}, async () => {
  const upstream = await simulator()
  const { baseUrl } = await proxy(upstream, async (request, response) => {
    if (!isCompletion(request)) return false
    const reply = await fetch(new URL(request.path, upstream.baseUrl), {
      method: 'POST',
      body: request.raw,
    })
    response.writeHead(200, { 'content-type': reply.headers.get('content-type') })
    return response.end((await reply.text()).replaceAll('cached_tokens', 'other'))
  })
  const flags = { suites: ['stability'], scenarios: ['warm-cache'] }
  const [blind, told] = [
    await run({ ...flags, baseUrl }),
    await run({ ...flags, baseUrl: upstream.baseUrl }),
  ]
  expect(blind.cache.cachedTokens).toBeNull()
  expect(countOf(blind, 'cached')).toBeGreaterThan(10)
  expect(Math.abs(countOf(blind, 'cached') - countOf(told, 'cached'))).toBeLessThanOrEqual(2)
})

it('catches a leak in a third of the cached calls, with blocks of 4,176 tokens, and says what it needs', {
  tags: 'slow',
}, async () => {
  const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
  const scenarios = ['TC-01', 'TC-02', 'TC-03', 'TC-07', 'TC-08', 'TC-09']
  const gate = async (faults, more) => {
    const { baseUrl } = await simulator({ faults, cacheBlockSize: 4176, contextSize: 8192 })
    return run({ preset: 'upgrade', scenarios, noWarmup: true, baseline, baseUrl, ...more })
  }
  await gate([], { update: true, trials: 5 })
  expect((await gate([])).gate.reasons[1]).toMatch(/would have caught a fault|too few replies/)

  const record = await gate(['mtp-cache=0.35'])
  expect(exitCodeOf(record)).toBe(1)
  expect(record.evidence.raised).toMatchObject([
    { kind: 'leaked-tool-call', conditions: ['cached'] },
  ])
  expect(renderReport(record)).toMatch(
    /only on a cached prefix\. \d+ of \d+ calls on a cached prefix leak\. None of \d+ cold ones does, and none of \d+ in the baseline\./,
  )
})

it.each([
  ['strike=leak:2', /rate from 0 to 1/],
  ['strike=leak:0.1:cashed', /no condition cashed.*cached/],
  ['strike=drops-tool-results', /before there is a reply/],
])('refuses the fault %s', async (fault, message) => {
  await expect(simulator({ faults: [fault] })).rejects.toThrow(message)
})
