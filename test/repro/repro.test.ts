import { readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { writeRepro } from '../../src/repro/write-repro.ts'
import { createRequestLog } from '../../src/run/request-log.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { isCompletion, proxy, serve, simulator } from '../support/servers.ts'

const isRed = ({ outcome }) => outcome !== 'pass'

function repro(record, result = record.cases.findLast(isRed), project = createProject()) {
  writeRepro({ folder: record.folder, record }, result, join(project.dir, 'out'))
  const names = readdirSync(join(project.dir, 'out/requests')).sort()
  return {
    project,
    bodies: names.map((name) => project.read(`out/requests/${name}`)),
    issue: project.read('out/ISSUE.md'),
    send: (url, env) => project.shell(`sh out/repro.sh ${url}`, env),
  }
}

it('writes the bytes that were sent, with tools and filler, and keeps shared filler once', {
  tags: 'slow',
}, async () => {
  const server = await proxy(await simulator({ faults: ['leak'], contextSize: 65_536 }))
  const scenarios = 'TC-01 TC-02 TC-03 TC-04 TC-10'
  const record = await run({ baseUrl: server.baseUrl, scenarios, contextPressure: 0.9 })
  const result = record.cases.findLast(isRed)
  const { bodies, issue, send } = repro(record, result)
  expect(bodies).toHaveLength(1)
  expect(server.requests.some(({ raw }) => raw === bodies[0])).toBe(true)
  expect(issue).toMatch(/## Expected[\s\S]+comes back as a call[\s\S]+## Got[\s\S]+<tool_call>/)
  expect(issue).toMatch(/^# Tool calls came back as text: content holds [\w ,]+ call syntax\n/)
  expect(issue).not.toContain(server.origin)

  const kept = join(record.folder, 'requests')
  const bytes = readdirSync(kept).reduce((sum, name) => sum + statSync(join(kept, name)).size, 0)
  expect(bytes).toBeLessThan(2 * bodies[0].length)
  expect(record.cases.map(({ requests }) => requests !== undefined)).toEqual(
    record.cases.map(isRed),
  )

  expect((await send(server.origin)).stdout).toContain('HTTP 200')
  expect(server.requests.at(-1).raw === bodies[0]).toBe(true)
})

it.each([
  ['polluted', { scenarios: 'TC-01 TC-02 TC-07', repeatAndIsolate: true }],
  ['cache', { scenarios: 'TC-01 TC-02', repeatAndIsolate: true }],
  ['periodic=3', { scenarios: 'TC-01 TC-02 TC-04', repeatAndIsolate: true }],
  ['reject=400', { scenarios: 'TC-01' }],
  ['drop', { scenarios: 'TC-01' }],
  ['degenerate', { scenarios: 'TC-01', api: 'responses' }],
  ['parser-error', { scenarios: 'TC-01' }],
  ['doubled-arguments', { scenarios: 'TC-01', api: 'messages' }],
  ['clueless', { scenarios: 'TC-01' }],
  ['scalars-as-strings', { cases: 'protocol/chat/decimals' }],
  ['changed-number', { cases: 'protocol/chat/decimals' }],
  ['shared-index', { cases: 'protocol/chat/parallel' }],
  ['ignores-named', { cases: 'protocol/responses/choice-named' }],
  ['ignores-format', { cases: 'protocol/messages/structured-output' }],
  ['drops-reasoning', { cases: 'protocol/chat/reasoning-replay' }],
])(
  'exits with 1 on a fresh server that has the fault %s, and 0 on a sound one',
  async (fault, flags) => {
    const { send } = repro(await run({ simulator: true, fault, parallel: 1, ...flags }))
    const bad = await send((await simulator({ faults: [fault] })).baseUrl)
    expect(bad).toMatchObject({ code: 1, stderr: '' })
    expect(bad.stdout).toMatch(/^Expected: .+\nGot.+THE BUG SHOWS/s)
    expect(await send((await simulator()).baseUrl)).toMatchObject({ code: 0, stderr: '' })
  },
)

it.each([
  ['mtp-cache-after', { cases: 'stability/warm-cache' }, 15],
  ['kl-cached=0.1', { cases: 'drift/cache' }, 1],
  ['kl=0.1', { suites: 'drift', scenarios: 'short', baseline: true }, 1],
  ['other-template', { suites: 'drift', scenarios: 'short', baseline: true }, 1],
])('keeps of the many requests behind %s only those that show it', async (fault, flags, most) => {
  const baseline = flags.baseline && join(createProject({}, { bare: true }).dir, 'baseline.json')
  if (baseline) await run({ simulator: true, ...flags, baseline, update: true })
  const { send, bodies } = repro(await run({ simulator: true, fault, ...flags, baseline }))
  expect(bodies.map((body) => JSON.parse(body)).length).toBeLessThanOrEqual(most)
  expect(bodies.join('').length).toBeLessThan(100_000)
  expect(await send((await simulator({ faults: [fault] })).baseUrl)).toMatchObject({ code: 1 })
  expect(await send((await simulator()).baseUrl)).toMatchObject({ code: 0, stderr: '' })
})

it.each([
  ['keeps-abandoned', { cases: 'agents/leaving' }],
  ['kl-batched=0.1', { cases: 'drift/batch' }],
  ['floods-beside-grammar', { cases: 'agents/burst' }],
  ['misses-by-length', { suites: 'agents', scenarios: 'cache', baseline: true }],
  ['stripped-whitespace', { suites: 'fuzz', scenarios: 'chat/values-1 chat/values-2' }],
  [
    'refuses-system-message',
    { suites: 'agents', agents: 'claude-code', scenarios: 'claude-code/loop' },
  ],
])(
  'checks for the fault %s, which needs timing, company or an agent',
  { tags: 'slow' },
  async (fault, flags) => {
    const baseline = flags.baseline && join(createProject({}, { bare: true }).dir, 'baseline.json')
    if (baseline) await run({ simulator: true, ...flags, baseline, update: true })
    const { send } = repro(await run({ simulator: true, fault, ...flags, baseline }))
    // The curls start one after another, so the first must wait before the fault looks for company.
    const pace = fault.startsWith('kl') ? ['slow=1', 'timing=200/0'] : []
    const bad = await simulator({ faults: [...pace, fault] })
    const sound = await simulator({ faults: pace })
    const ended = await Promise.all([send(bad.baseUrl), send(sound.baseUrl)])
    expect(ended).toMatchObject([{ code: 1 }, { code: 0, stderr: '' }])
  },
)

it("sends an agent's own headers", async () => {
  const server = await proxy(await simulator({ faults: ['refuses-system-message'] }))
  const record = await run({ baseUrl: server.baseUrl, cases: 'agents/claude-code/loop' })
  const file = join(record.folder, record.cases[0].requests)
  const kept = JSON.parse(readFileSync(file, 'utf8'))
  kept.requests[0].headers = { 'anthropic-beta': "a'; touch owned" }
  writeFileSync(file, JSON.stringify(kept))
  await repro(record).send(server.baseUrl)
  expect(server.requests.at(-1).headers['anthropic-beta']).toBe("a'; touch owned")

  kept.requests[0].headers = { '@file': '' }
  writeFileSync(file, JSON.stringify(kept))
  expect(() => repro(record)).toThrow('is damaged')
})

it('exits with 125 when the server is down, refuses for another reason, or is not named', async () => {
  const { send } = repro(await run({ simulator: true, fault: 'leak', scenarios: 'TC-01' }))
  const gone = await serve(() => {})
  gone.close()
  const loading = await simulator({ faults: ['reject=503'] })
  for (const url of [gone.baseUrl, loading.baseUrl, '']) {
    expect(await send(url)).toMatchObject({
      code: 125,
      stdout: expect.stringContaining('CANNOT TELL'),
    })
  }
})

it('tries a bug that comes and goes as often as its rate needs', async () => {
  const record = await run({
    simulator: true,
    fault: 'periodic=4',
    scenarios: 'TC-10',
    trials: 4,
    parallel: 1,
  })
  const { send, issue } = repro(record)
  expect(issue).toContain('up to 21 times over')
  const bad = await send((await simulator({ faults: ['periodic=4'] })).baseUrl)
  expect([bad.code, bad.stdout]).toEqual([1, expect.stringContaining('in round 4 of 21')])
})

it("takes the rate from the run's other replies when the case failed at its only try", async () => {
  const fault = 'strike=leak:0.2'
  const { send, issue } = repro(await run({ simulator: true, fault, short: true, parallel: 1 }))
  expect(issue).toMatch(/up to \d\d times over/)
  expect((await send((await simulator({ faults: [fault] })).baseUrl)).code).toBe(1)
})

it('writes a script for each trigger of a finding, and runs no text of the run', async () => {
  const record = await run({ simulator: true, fault: 'leak', scenarios: 'TC-01' })
  const file = join(record.folder, record.cases[0].requests)
  const kept = JSON.parse(readFileSync(file, 'utf8'))
  const text = `'"; touch owned; $(touch owned) \`touch owned\`\nEND_OF_CHECKER\n\\`
  const requests = [{ ...kept.requests[0], signs: [{ is: 'lacks', texts: [text] }] }]
  writeFileSync(file, JSON.stringify({ ...kept, others: [{ trigger: text, requests }] }))
  const { project } = repro(record)
  const { baseUrl } = await simulator()
  expect((await project.shell(`sh out/trigger-2/repro.sh ${baseUrl}`)).code).toBe(1)
  expect(readdirSync(join(project.dir, 'out'), { recursive: true }).join()).not.toContain('owned')

  writeFileSync(file, JSON.stringify(kept))
  repro(record, undefined, project)
  expect(readdirSync(join(project.dir, 'out')).sort()).toEqual(['ISSUE.md', 'repro.sh', 'requests'])
})

it('holds no secret, and sends the key that it is given', async () => {
  const server = await proxy(await simulator({ faults: ['empty'] }))
  const secret = 'se"cret-of-the-body'
  const flags = { apiKey: 'sk-first-0123456789', extraBody: { api_key: secret }, api: 'messages' }
  const { bodies, issue, send } = repro(
    await run({ baseUrl: server.baseUrl, scenarios: 'TC-01', ...flags }),
  )
  expect(bodies + issue).not.toMatch(/sk-first|cret-of/)
  await send(server.baseUrl, { API_KEY: 'a b' })
  expect(server.requests.at(-1)).toMatchObject({
    path: '/v1/messages',
    headers: { 'x-api-key': 'a b', authorization: 'Bearer a b' },
  })
})

it("reads nothing outside the run's folder, and replaces only its own files", async () => {
  const record = await run({ simulator: true, fault: 'empty', scenarios: 'TC-01' })
  const [result] = record.cases
  const project = createProject({ 'out/ISSUE.md': 'mine' })
  expect(() => repro(record, result, project)).toThrow('is there already')
  expect(() => repro(record, { ...result, requests: undefined })).toThrow('--cases')

  const file = join(record.folder, result.requests)
  const text = readFileSync(file, 'utf8')
  writeFileSync(file, text.replace('chat/completions', 'x; echo'))
  expect(() => repro(record)).toThrow('is damaged')
  project.write('outside.json', text)
  rmSync(file)
  symlinkSync(join(project.dir, 'outside.json'), file)
  expect(() => repro(record)).toThrow('not one of its own')
})

it('holds the latest requests of an endless case, and those that went wrong', () => {
  const log = createRequestLog()
  for (let number = 0; number < 1000; number++) {
    const request = { url: new URL('http://127.0.0.1'), body: String(number) }
    log.add(request)
    if (number === 7) log.pin(request)
  }
  const { requests, omitted } = log.evidence()
  expect([requests[0].body, requests.at(-1).body, requests.length + omitted]).toEqual([
    '7',
    '999',
    1000,
  ])
  expect(requests.length).toBeLessThan(300)
})

it('finds a case by a short name, with no server', async () => {
  const server = await proxy(await simulator({ faults: ['leak'] }))
  const { folder } = await run({ baseUrl: server.baseUrl, scenarios: 'TC-01' })
  const sent = server.requests.findLast(isCompletion).raw
  server.close()
  const project = createProject()
  expect((await project.cli(['repro', folder, 'tc-1', '-o', 'out'])).code).toBe(0)
  expect(project.read('out/requests/01-tool-calls-TC-01-1.json')).toBe(sent)
})
