import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { startSimulator } from '../../../src/session/simulator.ts'
import { run } from '../../support/run.ts'
import { json, proxy, simulator } from '../../support/servers.ts'

let sound: Awaited<ReturnType<typeof startSimulator>>
beforeAll(async () => {
  sound = await startSimulator()
})
afterAll(() => sound.close())

const LOOPS = ['claude-code', 'codex', 'opencode', 'pi', 'openclaw'].map((name) => `${name}/loop`)
const SIDES = [
  'claude-code/title',
  'claude-code/count-tokens',
  'codex/mcp-tool',
  'codex/gpt-tools',
  'opencode/title',
  'pi/strict-tool',
]
const runOn = ({ baseUrl }, scenarios: string[], flags = {}) =>
  run({ baseUrl, suites: ['agents'], scenarios, ...flags })
const resultOn = async (server, scenario: string, flags = {}) =>
  (await runOn(server, [scenario], flags)).cases[0]

const refusing = (refuses, status = 400) =>
  proxy(sound, ({ raw, body, ...request }, response) => {
    if (!body || !refuses(raw, body, request)) return false
    json(response, { error: { message: 'No.' } }, status)
    return true
  })

/** Changes the text of the replies to requests that match. */
const rewriting = (change, when = /./) =>
  proxy(sound, async ({ raw, path }, response) => {
    if (!when.test(raw) || !raw.includes('"stream":true')) return false
    const reply = await fetch(new URL(path, sound.baseUrl), { method: 'POST', body: raw })
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(change(await reply.text()))
    return true
  })

it('passes every agent on a sound server, at its real size', async () => {
  const server = await proxy(sound)
  const record = await runOn(server, [...LOOPS, ...SIDES])
  expect(record.cases.filter(({ outcome }) => outcome !== 'pass')).toEqual([])
  const last = server.requests.findLast(({ body }) => body?.context_management)
  expect(last.path).toBe('/v1/messages?beta=true')
  expect(last.raw.length).toBeGreaterThan(90_000)
  expect(last.body.messages.at(-2).content.map(({ type }) => type)).toEqual([
    'thinking',
    'tool_use',
  ])
})

it('names what each agent is refused for, in a table', async () => {
  const server = await simulator({ faults: ['refuses-system-message', 'refuses-other-tools'] })
  const report = renderReport(await runOn(server, [...LOOPS, 'codex/mcp-tool']))
  expect(report).toMatch(/Claude Code 2\.1 +✗ refused: a system message inside `messages`\n/)
  expect(report).toMatch(
    /Codex 0\.149 +✗ refused: a tool that is no function.*\n +OpenCode 1\.18 +✓/,
  )
})

it.each([
  [
    'openclaw/loop',
    (raw) => raw.includes('patternProperties'),
    "`patternProperties` in a tool's schema",
  ],
  ['claude-code/loop', (_, body) => body.thinking?.display, 'the field `thinking.display`'],
  ['claude-code/title', (_, body) => body.tools?.length === 0, 'an empty list of tools'],
  [
    'claude-code/title',
    (_, __, { headers }) => headers['anthropic-beta'],
    'the header `anthropic-beta`',
  ],
  ['opencode/loop', (raw) => raw.length > 20_000, 'a request of its real size'],
  ['opencode/title', (_, body) => body.max_tokens > 20_000, "the agent's output budget"],
  ['pi/loop', (raw) => raw.includes('"content":null'), '`content: null` beside a call'],
  [
    'codex/loop',
    (_, body) => body.input?.some(({ role, status }) => role === 'assistant' && !status),
    'an earlier answer without its `id`, `status` or `annotations`',
  ],
  [
    'pi/loop',
    (raw, body) => raw.includes('"developer"') && body.reasoning_effort,
    'the field `reasoning_effort` together with the role `developer`',
  ],
])('shrinks a refusal of %s to its cause (%#)', async (scenario, refuses, cause) => {
  const result = await resultOn(await refusing(refuses), scenario)
  expect(result).toMatchObject({ outcome: 'fail', finding: `the server refuses ${cause}` })
})

it('takes an HTTP 500 for a refusal only when it repeats', async () => {
  const isTitle = (raw) => raw.includes('"max_tokens":32000')
  let left = 1
  const once = await refusing((raw) => isTitle(raw) && left-- > 0, 500)
  expect((await resultOn(once, 'opencode/title')).outcome).toBe('error')
  expect((await resultOn(await refusing(isTitle, 500), 'opencode/title')).outcome).toBe('fail')
})

it.each([
  ['codex/gpt-tools', /"total_tokens"/g, '"total"', 'no number at response.usage.total_tokens'],
  ['codex/mcp-tool', /"namespace"/g, '"group"', 'lacks its namespace'],
  ['claude-code/title', /"input_tokens"/, '"tokens"', 'no number at message.usage.input_tokens'],
  [
    'opencode/title',
    /"content":"B/,
    '"content":"<think>Hm.</think>B',
    'thinking is shown as its answer',
  ],
  [
    'pi/loop',
    /"reasoning":"N/,
    '"reasoning":"<|im_end|>N',
    'the reasoning shows the mark <|im_end|>',
  ],
])("reads the reply to %s as the agent's client does", async (scenario, from, to, said) => {
  const result = await resultOn(await rewriting((text) => text.replace(from, to)), scenario)
  expect(result).toMatchObject({ outcome: 'fail', message: expect.stringContaining(said) })
})

it('names the field that spoils a reply', async () => {
  const spoil = (text) => text.replace(/"content":"Q/, '"content":"<|end|>Q')
  const result = await resultOn(await rewriting(spoil, /"store"/), 'pi/loop')
  expect(result.finding).toBe(
    "The model's special tokens are shown to the user, with the field `store`",
  )
})

it('sends the later turns after a slip of the model, and does not blame the server', async () => {
  const server = await rewriting((text) => text.replace('"name":"read"', '"name":"bash"'))
  const result = await resultOn(server, 'pi/loop')
  expect(result).toMatchObject({ outcome: 'partial', totals: { requests: 3 } })
})

it('leaves a call in the reasoning only after a tool result, under that fault', async () => {
  const server = await simulator({ faults: ['call-in-reasoning-after-result=1'] })
  const [loop, side] = (await runOn(server, ['pi/loop', 'pi/strict-tool'])).cases
  expect(loop.message).toMatch(/^after a tool result, reasoning holds/)
  expect(side.outcome).toBe('pass')
})

it('skips an agent whose API is missing, unless it was named', async () => {
  const server = await simulator({ faults: ['missing-api=responses'] })
  expect((await resultOn(server, 'codex/loop')).outcome).toBe('skipped')
  expect((await resultOn(server, 'codex/loop', { agents: ['codex'] })).outcome).toBe('fail')
})

it('says so when an agent fits the window only in part', async () => {
  const server = await simulator({ contextSize: 16_384 })
  const record = await runOn(server, ['claude-code/loop', 'opencode/loop'])
  expect(record.cases.map(({ outcome, message }) => [outcome, message])).toEqual([
    ['pass', expect.stringMatching(/real prompt of 95 kB does not fit/)],
    ['pass', expect.stringMatching(/output budget of 32,000 tokens does not fit/)],
  ])
})

describe('against a baseline', () => {
  const scenarios = ['codex/mcp-tool', 'claude-code/count-tokens', 'opencode/title']
  async function record(server) {
    const { folder } = await runOn(sound, ['opencode/title'])
    const baseline = join(folder, 'baseline.json')
    expect((await runOn(server, scenarios, { baseline, update: true })).update.refusal).toBeNull()
    return baseline
  }

  it('regresses on a new refusal, and on a lost count of tokens', async () => {
    const baseline = await record(sound)
    for (const [part, id] of [
      ['namespace', 'codex/mcp-tool'],
      ['count_tokens', 'claude-code/count-tokens'],
    ]) {
      const server = await refusing((raw, _, { path }) => (raw + path).includes(part))
      const { gate } = await runOn(server, scenarios, { baseline })
      expect(gate).toMatchObject({ verdict: 'regressed', regressions: [`agents/${id}#1`] })
    }
  })

  it('gives one finding when fuzz meets the same refusal', async () => {
    const { folder } = await runOn(sound, ['opencode/title'])
    const flags = {
      suites: ['agents', 'fuzz'],
      baseline: join(folder, 'baseline.json'),
    }
    const both = ['codex/mcp-tool', 'responses/agents-1']
    await runOn(sound, both, { ...flags, update: true })
    const { cases } = await runOn(await simulator({ faults: ['refuses-other-tools'] }), both, flags)
    const findings = cases.filter(({ untried }) => !untried).map(({ finding }) => finding)
    expect([...new Set(findings)]).toEqual(['the server refuses a tool that is no function'])
  })

  it('passes a server that has always refused an agent, whether or not the baseline has its case', async () => {
    const server = await simulator({ faults: ['refuses-other-tools'] })
    const baseline = await record(server)
    const refused = ['agents/codex/mcp-tool#1']
    const { gate } = await runOn(server, scenarios, { baseline })
    expect(gate).toMatchObject({ verdict: 'pass', knownFailures: refused })

    const older = JSON.parse(readFileSync(baseline, 'utf8'))
    delete older.cases['agents/codex/mcp-tool']
    writeFileSync(baseline, JSON.stringify(older))
    const later = await runOn(server, scenarios, { baseline, preset: 'upgrade' })
    expect(later.gate).toMatchObject({ verdict: 'pass', unrecorded: refused })
  })
})
