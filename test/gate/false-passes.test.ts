import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { renderReport } from '../../reporters/index.ts'
import { readBaseline } from '../../src/gate/baseline-file.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { changingServer, forward, refuse, say } from '../support/changing-server.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'

const tempFile = (name) => join(createProject({}, { bare: true }).dir, name)
const QUICK = { simulator: true, noWarmup: true }

async function runChanging(count, answerOf, flags) {
  const server = await changingServer()
  server.after(count, answerOf(server.sound))
  return run({ baseUrl: server.baseUrl, noWarmup: true, ...flags })
}

it.each([
  ['empty', say('')],
  ['canned', say('How can I help you today?')],
  ["a parser's HTTP 500", refuse(500, 'Failed to parse tool call arguments as JSON')],
])('gives a soak no score when every reply is %s', async (_, answer) => {
  const flags = { suites: ['stability'], soakRequests: 1, minScore: 100 }
  const record = await runChanging(0, () => answer, flags)
  expect(record).toMatchObject({ score: null, gate: { verdict: 'inconclusive' } })
})

it('holds every suite to the minimum score', async () => {
  const scenarios = ['TC-10', 'vt:1024:1']
  const flags = { suites: ['tool-calls', 'ruler'], lengths: '1k', scenarios, minScore: 90 }
  const { gate } = await runChanging(1, () => say('No idea.'), flags)
  expect(gate.reasons).toEqual(['ruler: The score of 0 is under the minimum of 90.'])
})

it('lets no score and no baseline excuse a missed limit', async () => {
  const perf = { perf: true, pp: 32, tg: 4, numPrompts: 1, perfMax: ['p99_ttft_ms=0'] }
  const flags = { ...QUICK, ...perf, scenarios: ['TC-10'] }
  const baseline = tempFile('baseline.json')
  await run({ ...flags, baseline, update: true, trials: 2 })
  for (const gated of [{ minScore: 90 }, { baseline }]) {
    const { gate } = await run({ ...flags, ...gated })
    expect(gate).toMatchObject({ verdict: 'regressed', knownFailures: [] })
    expect(gate.reasons.join()).toMatch(/missed a limit.*p99_ttft_ms/)
  }
})

it('does not score a suite on the cases before its images were refused', async () => {
  const flags = { suites: ['docvqa'], limit: 4, minScore: 90 }
  const record = await runChanging(2, () => refuse(400, 'this is not a multimodal model'), flags)
  expect(exitCodeOf(record)).toBe(3)
  expect(record.gate.reasons[0]).toContain('accepted images for only a part of the run, so 2 cases')
})

it('asks for the score of a named suite, unless the baseline had none either', async () => {
  const flags = { ...QUICK, suites: ['tool-calls', 'docvqa'], limit: 1, fault: ['no-images'] }
  expect(exitCodeOf(await run({ ...flags, minScore: 90 }))).toBe(3)
  const baseline = tempFile('baseline.json')
  await run({ ...flags, baseline, update: true, trials: 2 })
  const { gate } = await run({ ...flags, baseline, minScore: 90 })
  expect(gate.verdict).toBe('pass')
  expect(gate.reasons.at(-1)).toMatch(/^Not tested: docvqa.*takes no images/)
})

it('says what got worse when it records over a better baseline', async () => {
  const baseline = tempFile('baseline.json')
  const flags = { ...QUICK, scenarios: ['TC-01', 'TC-10'], baseline, update: true, trials: 2 }
  await run(flags)
  expect((await run(flags)).update.worse).toBeUndefined()
  const before = readBaseline(baseline)
  const record = await run({ ...flags, fault: ['leak'] })
  expect(exitCodeOf(record)).toBe(1)
  expect(record.update.refusal).toContain(`tool-eval accept ${record.id}`)
  expect(renderReport(record)).toMatch(/100\s→\s50\.\s1 case got worse:\s+tool-calls\/TC-01/)
  expect(readBaseline(baseline)).toEqual(before)
})

it.each([
  ['model', 'model', 3],
  ['fingerprint', 'system_fingerprint', 0],
])('reports a %s that changes in mid-run, and records no baseline', async (what, key, code) => {
  let replies = 0
  const rename = (text) =>
    text
      .replace(/"choices":/g, `"${key}":"v${replies}","choices":`)
      .replace(/"model":"simulated",/g, '')
  const changed = (flags) =>
    runChanging(0, (sound) => forward(sound, (text) => ++replies && rename(text)), {
      scenarios: ['TC-10'],
      trials: 2,
      ...flags,
    })
  const plain = await changed()
  expect(plain.warnings.join()).toMatch(new RegExp(`${what} changed .* at tool-calls/TC-10#2`))
  expect(exitCodeOf(plain)).toBe(code)
  const baseline = tempFile('baseline.json')
  expect(exitCodeOf(await changed({ baseline, update: true }))).toBe(3)
  expect(existsSync(baseline)).toBe(false)
})

it("names the defects of a soak file's replies, and says that they were not graded", async () => {
  const soakFile = tempFile('soak.jsonl')
  const tools = [{ type: 'function', function: { name: 'read' } }]
  writeFileSync(
    soakFile,
    JSON.stringify({ messages: [{ role: 'user', content: 'Read a' }], tools }),
  )
  const leak = say('<tool_call>{"name": "read", "arguments": {}}</tool_call>')
  const answerOf = (sound) => (request, response) =>
    (request.raw.includes('Read a') ? leak : forward(sound))(request, response)
  const report = renderReport(
    await runChanging(0, answerOf, { soakFile, cases: ['stability/own-1'] }),
  )
  expect(report).toMatch(/soak.jsonl:1\shas\sthe\sdefect\sleaked-tool-call/)
  expect(report).toMatch(/not\sgraded/)
})

it('passes an unchanged server on a baseline of the first release, and no broken one', {
  tags: 'slow',
}, async () => {
  const baseline = join(import.meta.dirname, '../fixtures/format-1/catalogue-baseline.json')
  const flags = { ...QUICK, baseline, hardmode: true }
  const { gate, cases } = await run(flags)
  expect(gate).toMatchObject({ verdict: 'pass', regressions: [] })
  const before = JSON.parse(readFileSync(baseline, 'utf8')).cases
  const unlike = cases.filter(({ id, revision }) => before[id.split('#')[0]]?.revision !== revision)
  expect([...(gate.revised ?? []), ...(gate.added ?? [])]).toHaveLength(unlike.length)
  const broken = await run({ ...flags, scenarios: ['TC-01'], fault: ['leak'] }, { filtered: true })
  expect(broken.gate.verdict).toBe('regressed')
})

it.each([
  ['a missing comma', (text) => text.replace('"datasets": {},', '"datasets": {}'), '"cases"'],
  ['a bare word', (text) => text.replace('"datasets": {}', '"datasets": none'), '"datasets"'],
  ['a cut', (text) => text.slice(0, text.indexOf('"datasets"') + 4), '"dat'],
])('gives the line of %s in a baseline', (_, damage, near) => {
  const path = tempFile('baseline.json')
  const text = damage(
    readFileSync(join(import.meta.dirname, '../fixtures/format-1/baseline.json'), 'utf8'),
  )
  writeFileSync(path, text)
  const line = text.split('\n').findIndex((content) => content.includes(near)) + 1
  expect(() => readBaseline(path)).toThrow(`not JSON at line ${line}:`)
})
