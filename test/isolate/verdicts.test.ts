import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderJUnit } from '../../reporters/junit/render-junit.ts'
import { renderReport } from '../../reporters/terminal/report.ts'
import { createProject } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

const id = (scenario) => `tool-calls/${scenario}#1`
const isolate = (flags) => run({ repeatAndIsolate: true, ...flags })
const onSimulator = (fault, scenarios, flags = {}) =>
  isolate({ simulator: true, fault, scenarios, ...flags })
const verdictsOf = ({ diagnoses }) => diagnoses.map(({ verdict }) => verdict)

it('says that there is nothing to isolate when all passed', async () => {
  const record = await onSimulator(undefined, 'TC-01')
  expect(record).toMatchObject({ diagnoses: [], isolation: { caseRuns: 0 } })
  expect(renderReport(record)).toContain('nothing to isolate')
})

it('finds the period of an alternating sweep once, and leaves its outcomes alone', async () => {
  const sweep = { contextPressureSweep: '0.3-1', sweepSteps: 6, contextSize: '8k' }
  const record = await onSimulator('periodic', 'TC-01', sweep)
  expect(outcomesOf(record)).toEqual(Array(3).fill(['pass', 'empty-answer']).flat())
  const [lead, ...others] = record.diagnoses
  expect(lead).toMatchObject({ case: 'tool-calls/TC-01@0.44#1', verdict: 'periodic', period: 2 })
  expect(others).toMatchObject(Array(2).fill({ verdict: 'periodic', sharedWith: lead.case }))
  for (const report of [renderReport(record), renderJUnit([record])]) {
    expect(report).toContain('Fails on every 2nd run, whatever is asked')
    expect(report).toMatch(/alone, back to back +(✓✗){5}/)
    expect(report).toContain(`Reproduce: ${lead.reproduce}`)
  }
})

it('explains a cliff once, narrows it, and prefills little', async () => {
  const server = await simulator({ faults: ['breaks-above=0.5'], contextSize: 32_000 })
  const flags = { contextPressureSweep: '0.25-1', sweepSteps: 4, scenarios: 'TC-01 TC-02 TC-10' }
  const { diagnoses, isolation, cache } = await isolate({ baseUrl: server.baseUrl, ...flags })
  const [lead, ...others] = diagnoses
  expect(lead).toMatchObject({ case: 'tool-calls/TC-01@0.75#1', verdict: 'consistent' })
  expect(others).toMatchObject(Array(3).fill({ verdict: 'consistent', sharedWith: lead.case }))
  expect(lead.summary).toMatch(/^Holds to 15,[89]\d\d tokens\. Fails at 16,[01]\d\d\./)
  const ofSweep = cache.promptTokens - cache.cachedTokens
  const served = server.usage.promptTokens - server.usage.cachedTokens
  expect(isolation.uncachedTokens / (served - ofSweep)).toBeCloseTo(1, 1)
  expect(isolation.uncachedTokens).toBeLessThan(3 * ofSweep)
})

it('finds that a failure needs streaming', async () => {
  const [lead, other] = (await onSimulator('stream-leak', 'TC-01 TC-02')).diagnoses
  expect(lead.summary).toContain('Fails only streamed')
  expect(other).toMatchObject({ verdict: 'consistent', passesWith: { stream: false } })
})

it('finds the API on which a failure does not show, past one that the server lacks', async () => {
  const server = await proxy(await simulator(), (request, response) => {
    if (request.path.endsWith('/messages')) json(response, {}, 404)
    else if (isCompletion(request)) json(response, { error: { message: 'No.' } }, 400)
    return response.headersSent
  })
  const { diagnoses } = await isolate({ baseUrl: server.baseUrl, noWarmup: true, cases: 'TC-10' })
  expect(diagnoses).toMatchObject([{ verdict: 'consistent', passesWith: { api: 'responses' } }])
})

it('names both of two polluters that are needed together', { tags: 'slow' }, async () => {
  const fault = 'polluted=get_weather+get_stock_price:read_file'
  const record = await onSimulator(fault, 'TC-01 TC-02 TC-03 TC-07')
  expect(record.diagnoses).toMatchObject([
    { case: id('TC-07'), verdict: 'polluted', culprits: [id('TC-01'), id('TC-02')] },
  ])
})

it('blames the prefix cache, with the hit as evidence, and not the case that warmed it', async () => {
  const [diagnosis] = (await onSimulator('cache', 'TC-01 TC-02')).diagnoses
  expect(diagnosis).toMatchObject({ case: id('TC-02'), verdict: 'cache', culprits: [] })
  expect(diagnosis.summary).toMatch(/\d+ tokens were cached/)
})

it('blames concurrency, and keeps the width in the command', async () => {
  const record = await onSimulator('concurrency', 'TC-10 TC-11', { parallel: 2 })
  expect(verdictsOf(record)).toEqual(['concurrency', 'concurrency'])
  expect(record.diagnoses[0].reproduce).toContain('--parallel 2')
})

it('names the last good case and the first bad one of a stuck server', async () => {
  const record = await onSimulator('stuck', 'TC-01 TC-02 TC-07 TC-10', { parallel: 1 })
  const stuck = { verdict: 'stuck', lastGood: id('TC-02'), firstBad: id('TC-07') }
  expect(record.diagnoses).toMatchObject([stuck, stuck])
})

it('sees a stuck server and a polluter among cases that ran side by side', {
  tags: 'slow',
}, async () => {
  const [stuck, polluted] = await Promise.all(
    ['stuck', 'polluted'].map((fault) => onSimulator(fault, 'TC-01 TC-02 TC-07 TC-10')),
  )
  expect(new Set(verdictsOf(stuck))).toEqual(new Set(['stuck']))
  expect(polluted.diagnoses).toMatchObject([{ verdict: 'polluted', culprits: [id('TC-02')] }])
})

it('gives the rate of a random failure with an interval', async () => {
  const record = await onSimulator('flaky=0.4', 'TC-10', { trials: 6 })
  const [{ verdict, rate }] = record.diagnoses
  expect(verdict).toBe('flaky')
  expect(rate.low).toBeLessThan(0.4)
  expect(rate.high).toBeGreaterThan(0.4)
})

it('sees a bad replica behind a case that meets it every time', async () => {
  let requests = 0
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    if (!isCompletion(request) || ++requests % 2 === 1) return false
    json(response, { error: { message: 'The engine failed.' } }, 500)
    return true
  })
  const record = await isolate({ baseUrl, noWarmup: true, cases: 'TC-01' })
  expect(record.diagnoses).toMatchObject([{ verdict: 'periodic', period: 2 }])
  expect(record.diagnoses[0].experiments[0].outcomes).toEqual(Array(6).fill('error'))
})

it('says what it ruled out when a failure never comes back', async () => {
  let requests = 0
  const server = await proxy(await simulator(), (request, response) => {
    if (!isCompletion(request) || ++requests !== 2) return false
    json(response, {}, 500)
    return true
  })
  const record = await isolate({ baseUrl: server.baseUrl, noWarmup: true, cases: 'TC-10 TC-11' })
  expect(verdictsOf(record)).toEqual(['inconclusive'])
  expect(record.diagnoses[0].summary).toMatch(/Not reproduced.* Ruled out: .*cache.*order/)
  expect(server.requests.filter(({ path }) => /flush|reset|slots/.test(path))).toEqual([])
})

it('stops at its budget in case runs, and in minutes', async () => {
  const counted = await onSimulator('empty', 'TC-10 TC-11', { isolateRuns: 4 })
  expect(counted.isolation.caseRuns).toBe(4)
  expect(verdictsOf(counted)).toEqual(['inconclusive', 'inconclusive'])
  expect(counted.diagnoses[0].summary).toContain('--isolate-runs')
  const timed = await onSimulator(['empty', 'slow=0.1'], 'TC-10', { isolateMinutes: 0.001 })
  expect(timed.diagnoses[0].summary).toContain('--isolate-minutes')
})

it('leaves out failures that the baseline has too', async () => {
  const flags = { simulator: true, fault: 'leak', scenarios: 'TC-01 TC-10' }
  const baseline = join(createProject().dir, 'baseline.json')
  await run({ ...flags, baseline, update: true })
  const record = await isolate({ ...flags, baseline })
  expect(record).toMatchObject({ diagnoses: [], isolation: { knownFailures: 1, caseRuns: 0 } })
})

/** A server that TC-02 leaves failing until the file `restarted` appears. */
async function fragileServer() {
  const marker = join(createProject().dir, 'restarted')
  let isStuck = false
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    if (existsSync(marker)) isStuck = false
    rmSync(marker, { force: true })
    // A server that failed this one too would have crashed, which needs no isolation.
    if (!isCompletion(request) || request.raw.includes('Say OK.')) return false
    if (isStuck) json(response, {}, 500)
    isStuck ||= request.body.messages.at(-2)?.tool_calls?.[0].function.name === 'get_stock_price'
    return response.headersSent
  })
  return { baseUrl, marker, cases: 'TC-10 TC-02 TC-11 TC-12' }
}

it("bisects a stuck server's trigger with the restart command, which no record keeps", async () => {
  const { marker, ...flags } = await fragileServer()
  const record = await isolate({ ...flags, restartCommand: `echo > "${marker}"` })
  expect(record.diagnoses).toMatchObject(
    Array(2).fill({ verdict: 'stuck', culprits: [id('TC-02')] }),
  )
  expect(record.isolation.restarts).toBeGreaterThan(2)
  expect(JSON.stringify(record)).not.toContain(marker)
})

it('keeps the verdict when the restart command fails, and says why', async () => {
  const { marker, ...flags } = await fragileServer()
  const record = await isolate({ ...flags, restartCommand: 'echo no such container && exit 7' })
  expect(verdictsOf(record)).toEqual(['stuck', 'stuck'])
  expect(renderReport(record)).toContain('ended with 7: no such container')
})
