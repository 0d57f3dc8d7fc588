import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/terminal/report.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { entriesOfType, readJournal } from '../../src/run/journal.ts'
import { createProject } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

/** A front that counts the requests open at once. Each waits until `full` have been, so that all may meet. */
async function counting(full, answer = () => false, options = {}) {
  const seen = { open: 0, most: 0 }
  const { promise, resolve } = gate()
  const front = await proxy(await simulator(options), async (request, response) => {
    if (answer(request, response, seen)) return true
    if (!isCompletion(request)) return false
    seen.most = Math.max(seen.most, ++seen.open)
    response.on('finish', () => seen.open--)
    if (seen.open >= full) resolve()
    await promise
    await sleep(3)
    return false
  })
  return { seen, front, flags: { baseUrl: front.baseUrl, short: true, noWarmup: true } }
}

function gate() {
  let resolve
  const promise = new Promise((done) => (resolve = done))
  return { promise, resolve }
}

const allPass = (record) => expect(new Set(outcomesOf(record))).toEqual(new Set(['pass']))

it.each([1, 4])('keeps %i in flight when the width is fixed', async (parallel) => {
  const { seen, flags } = await counting(parallel)
  allPass(await run({ ...flags, parallel }))
  expect(seen.most).toBe(parallel)
})

it('fills a batch by default, and records the cases in the order of the plan', async () => {
  const record = await run((await counting(8)).flags)
  allPass(record)
  const scenarios = record.cases.map(({ scenario }) => scenario)
  expect(scenarios).toEqual(scenarios.toSorted())
})

it('runs named cases one after another, in the order given', async () => {
  const { seen, flags } = await counting(1)
  const { cases } = await run({ ...flags, cases: 'TC-11 TC-10 TC-11' })
  expect(cases.map(({ scenario }) => scenario)).toEqual(['TC-11', 'TC-10', 'TC-11'])
  expect(seen.most).toBe(1)
})

it('stays narrow on a server that is serving others, and says so', async () => {
  const page = 'vllm:num_requests_running 40\nvllm:num_requests_waiting 0\n'
  const { seen, flags } = await counting(
    2,
    ({ path }, response) => path === '/metrics' && response.end(page),
  )
  const record = await run(flags)
  expect(seen.most).toBe(2)
  expect(entriesOfType(readJournal(record.folder), 'note')[0].text).toMatch(/serving others/)
})

const SLOTS = {
  '/v1/models': { data: [{ id: 'm', owned_by: 'llamacpp', meta: { n_ctx: 32_768 } }] },
  '/slots': Array(3).fill({ is_processing: false }),
}
const asLlama = ({ path }, response) => {
  const body = SLOTS[path.split('?')[0]]
  return body && (json(response, body) ?? true)
}

it("takes llama.cpp's slots as its width", async () => {
  const { seen, flags } = await counting(3, asLlama)
  allPass(await run(flags))
  expect(seen.most).toBe(3)
})

it('keeps a long prefix in one slot of llama.cpp', async () => {
  const { seen, flags } = await counting(1, asLlama)
  allPass(await run({ ...flags, scenarios: 'TC-01 TC-02 TC-03', contextPressure: 0.5 }))
  expect(seen.most).toBe(1)
})

it.each([
  [429, 'Too many requests at once'],
  [500, 'Context size has been exceeded.'],
])('narrows when the server has no room (HTTP %i), and loses no case', async (status, message) => {
  const refuse = (request, response, { open }) =>
    isCompletion(request) && open >= 2 && (json(response, { error: { message } }, status) ?? true)
  allPass(await run((await counting(2, refuse)).flags))
})

it('does not count the wait in its own queue as a timeout', async () => {
  let queue = Promise.resolve()
  const front = await proxy(await simulator(), async (request) => {
    if (!isCompletion(request)) return false
    queue = queue.then(() => sleep(100))
    await queue
    return false
  })
  const flags = { scenarios: 'TC-10', trials: 12, parallel: 12, timeout: 1, noWarmup: true }
  allPass(await run({ baseUrl: front.baseUrl, ...flags }))
})

it('names company as the cause of a failure that needs it, with a command that shows it', async () => {
  const flags = { simulator: true, fault: 'concurrency' }
  const record = await run({ ...flags, scenarios: 'TC-01 TC-02 TC-10', parallel: 4 })
  const report = renderReport(record)
  expect(report).toContain('Requests fail when they overlap')
  expect(report).not.toMatch(/parser/)
  const [, parallel, cases] = /--parallel (\d+) --cases (.*)/.exec(record.diagnoses[0].reproduce)
  expect(exitCodeOf(await run({ ...flags, parallel, cases: cases.replaceAll("'", '') }))).toBe(1)
})

it('does not blame company for a failure that comes alone too', async () => {
  const record = await run({ simulator: true, fault: 'leak', scenarios: 'TC-01 TC-02' })
  expect(record.diagnoses).toBeUndefined()
})

it('stops a gate that is settled, lists what is left, and runs that on a resume', async () => {
  const { dir } = createProject()
  const places = { baseline: join(dir, 'baseline.json'), outputDir: join(dir, 'runs') }
  const flags = { simulator: true, short: true, parallel: 1, ...places }
  await run({ ...flags, update: true, trials: 2 })
  const stopped = await run({ ...flags, fault: 'leak' })
  expect(stopped.cases.filter(({ untried }) => untried)).toHaveLength(14)
  expect(stopped.gate.reasons.at(-1)).toMatch(/left untried: 14 of tool-calls/)
  expect(exitCodeOf(stopped)).toBe(1)
  const resumed = await run({ ...flags, fault: 'leak', resume: true })
  expect(resumed.cases.filter(({ untried }) => untried)).toEqual([])
  expect(exitCodeOf(resumed)).toBe(1)
})

it('counts every request in what it spent, controls and the warm-up too', async () => {
  const { baseUrl, usage } = await simulator({ faults: ['leak'] })
  const { spent } = await run({ baseUrl, suites: 'fuzz', api: 'chat', limit: 3 })
  expect(spent).toMatchObject({
    requests: usage.requests,
    uncachedTokens: usage.promptTokens - usage.cachedTokens,
  })
})
