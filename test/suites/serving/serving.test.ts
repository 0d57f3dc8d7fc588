import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { cautionsFor } from '../../../suites/serving/cautions.ts'
import { createProject } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'

const SMALL = { perfOnly: true, pp: '300', tg: '24', numPrompts: 3 }
const timed = (flags) => run({ simulator: true, ...SMALL, ...flags })
const isTimed = (request) => isCompletion(request) && request.body.max_tokens === 24
const stream = (response, ...events) =>
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''))
const say = (content, reason = 'length') => ({
  choices: [{ delta: { content }, finish_reason: reason }],
})

/** A run in which `answer` writes the second timed reply. */
async function withSecondReply(answer) {
  let seen = 0
  const { baseUrl } = await proxy(
    await simulator(),
    (request, response) => isTimed(request) && ++seen === 2 && Boolean(answer(response) ?? true),
  )
  return (await run({ baseUrl, ...SMALL })).cases[0]
}

it('runs one case for each combination, at the sizes asked and with no cache hit', async () => {
  const { cases } = await timed({ depth: '0,1k', concurrency: '1 2' })
  expect(cases.map(({ scenario }) => scenario)).toEqual(
    ['d0-c1', 'd0-c2', 'd1024-c1', 'd1024-c2'].map((end) => `pp300-tg24-${end}`),
  )
  for (const [at, { outcome, metrics, totals }] of cases.entries()) {
    expect([outcome, totals.cachedTokens, metrics.total_output_tokens]).toEqual(['pass', 0, 72])
    expect(metrics.total_input_tokens / 3 / (at < 2 ? 300 : 1324)).toBeCloseTo(1, 1)
  }
})

it('finds only the depth in the cache when hits are asked for', async () => {
  const [{ totals }] = (await timed({ depth: '4000', perfCache: true })).cases
  expect(totals.cachedTokens / 3).toBeGreaterThan(3850)
  expect(totals.cachedTokens / 3).toBeLessThanOrEqual(4000)
})

it('comes after the quality suite, whose score and filters stay its own', async () => {
  const record = await timed({ perfOnly: false, perf: true, scenarios: 'TC-01' })
  expect(record.cases.map(({ suite }) => suite)).toEqual(['tool-calls', 'serving'])
  expect(record.scores[0].suite).toBe('tool-calls')
})

it('runs a case from its id alone', async () => {
  const { cases } = await timed({ cases: 'serving/pp200-tg8-d0-c2-r500#1' })
  expect(cases).toMatchObject([{ outcome: 'pass', metrics: { total_output_tokens: 24 } }])
})

it('waits for the first real token, not for the chunk that names the role', async () => {
  const [{ metrics }] = (await timed({ fault: 'timing=40/1', numPrompts: 1 })).cases
  expect(metrics.mean_ttft_ms).toBeGreaterThan(38)
  expect(metrics.mean_itl_ms).toBeGreaterThan(metrics.mean_tpot_ms)
})

it('sends nothing but the timed requests between its two readings of the counters', async () => {
  const { baseUrl, requests } = await proxy(await simulator())
  await run({ baseUrl, ...SMALL, depth: '500', perfCache: true, parallel: 8 })
  const paths = requests.map(({ path }) => path.split('/').at(-1))
  expect(paths.slice(paths.indexOf('metrics')).join(' ')).toBe(
    'metrics completions completions completions metrics',
  )
})

it("reports the acceptance of its own requests, with a chart, and not the server's total", async () => {
  const record = await timed({ fault: 'speculation=1', tg: '21' })
  expect(record.cases[0].metrics).toMatchObject({
    spec_decode_num_drafts: 12,
    spec_decode_acceptance_rate: 100,
    spec_decode_acceptance_length: 5,
    spec_decode_per_position_acceptance_rates: [1, 1, 1, 1],
  })
  expect(renderReport(record)).toMatch(/Accepted at position.* 3 +█{20} 100\.0/s)
})

it('does not pass a limit on a figure that the server does not give', async () => {
  const record = await timed({ fault: 'no-metrics', perfMin: 'spec_decode_acceptance_rate=50' })
  expect(record.cases).toMatchObject([
    { outcome: 'error', metrics: { completed: 3, spec_decode_acceptance_rate: null } },
  ])
})

it('fails a case that breaks a limit, and refuses a limit on no metric', async () => {
  const { cases } = await timed({ perfMax: 'total_output_tokens=71,failed=0' })
  expect(cases[0]).toMatchObject({
    outcome: 'fail',
    message: 'total_output_tokens is 72, over its limit of 71',
  })
  await expect(timed({ perfMax: { p99_ttft: 5 } })).rejects.toThrow('Did you mean p99_ttft_ms?')
})

it.each([
  ['broken-stream', (response) => stream(response, say('Hi', null), { error: { message: 'OOM' } })],
  ['degenerate-output', (response) => stream(response, say('!'.repeat(24)))],
  ['empty-answer', (response) => stream(response, say(''))],
  ['broken-stream', (response) => json(response, { choices: [{ message: { content: 'Hi' } }] })],
])('does not count a reply that ends in %s as a success', async (cause, answer) => {
  expect(await withSecondReply(answer)).toMatchObject({
    cause,
    message: expect.stringContaining('in 1 of 3 timed requests'),
    metrics: { completed: 2, failed: 1, total_output_tokens: 48 },
  })
})

it('does not time a prompt that the server cut, or one that its window cannot hold', async () => {
  const record = await timed({
    pp: '3000 9000',
    contextSize: 8192,
    fault: 'silent-truncation=1000',
  })
  expect(outcomesOf(record)).toEqual(['prompt-truncated', 'skipped'])
})

it('warns when the client was the limit, or another client shared the server', () => {
  const calm = {
    successes: [],
    failed: 0,
    clientUtilization: 0.2,
    clientLagMs: 0.5,
    ownWaits: [],
    cacheAllowed: false,
  }
  expect(cautionsFor(calm)).toEqual([])
  expect(cautionsFor({ ...calm, clientLagMs: 30 })).toHaveLength(1)
  expect(cautionsFor({ ...calm, ownWaits: [1, 80] })).toHaveLength(1)
  expect(cautionsFor({ ...calm, clientUtilization: 0.9, counted: { outputTokens: 500 } })).toEqual([
    expect.stringContaining('the client was the limit'),
    expect.stringContaining('another client'),
  ])
})

it("times the user's own prompts, each with its own output size, and names a bad line", async () => {
  const { dir } = createProject({
    'good.jsonl': '\ufeff{"prompt":"One"}\r\n\r\n{"prompt":"Two","output_tokens":5}\r\n',
    'bad.jsonl': '{"prompt":"One"}\n{"text":"Two"}',
  })
  const { baseUrl, requests } = await proxy(await simulator())
  const flags = { baseUrl, perfOnly: true, noWarmup: true, tg: '24' }
  const { cases } = await run({ ...flags, dataset: join(dir, 'good.jsonl') })
  expect(cases).toMatchObject([{ scenario: 'custom-tg24-c1', outcome: 'pass' }])
  expect(requests.filter(isCompletion).map(({ body }) => body)).toMatchObject([
    { messages: [{ content: 'One' }], max_tokens: 24 },
    { messages: [{ content: 'Two' }], max_tokens: 5 },
  ])
  await expect(run({ ...flags, dataset: join(dir, 'bad.jsonl') })).rejects.toThrow(
    'bad.jsonl:2: prompt',
  )
})
