import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { renderJUnit } from '../../../reporters/junit/render-junit.ts'
import { repro } from '../../../src/cli/results/repro.ts'
import { presentResult } from '../../../src/plugin/present-result.ts'
import { writeRecord } from '../../../src/run/run-folder.ts'
import { resolveWithSuites } from '../../../src/session/resolve-target.ts'
import { publishSummary } from '../../../src/session/write-pages.ts'
import { loadSuite } from '../../../suites/index.ts'
import {
  ask,
  call,
  claudeSession,
  decidingServer,
  jsonLines,
  logFile,
  tool,
} from '../../support/agent-log.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { json } from '../../support/servers.ts'

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n')

async function planOf(flags) {
  const { settings } = await resolveWithSuites({ name: 'default', flags }, '/')
  const suite = await loadSuite('replay')
  const warnings = []
  const context = { settings, root: '/', warn: (one) => warnings.push(one) }
  return { cases: await suite.plan(context), warnings: warnings.join('\n') }
}

it("replays an agent's folder, and passes over the files in it that are no logs", async () => {
  const folder = dirname(logFile(claudeSession('Go', [['Read', { file_path: 'a' }]])))
  writeFileSync(join(folder, 'agent.meta.json'), '{"agentType": "Explore"}')
  const record = await run({ simulator: true, replay: [folder] })
  expect(outcomesOf(record)).toEqual(['pass', 'pass'])
  expect(record.warnings.join('\n')).toMatch(/our profile of it.*Passed over 1 file.*meta.json/s)
})

it("picks each tool, the longest arguments and the deepest history, and then keeps to the baseline's", async () => {
  const reads = (count, result) => Array(count).fill(['Read', { file_path: 'a' }, result])
  const folder = dirname(logFile(''))
  const save = (name, calls) =>
    writeFileSync(join(folder, `${name}.jsonl`), jsonLines(claudeSession(name, calls)))
  for (const at of Array(30).keys()) save(`usual${at}`, reads(5))
  save('rare', [...reads(2), ['mcp__rare', {}]])
  save('long', [['Write', { file_path: 'a', content: 'word '.repeat(900) }]])
  save('deep', reads(9, 'word '.repeat(4000)))
  const flags = { preset: 'upgrade', replay: [folder] }
  const { cases, warnings } = await planOf(flags)
  expect(cases.length).toBeLessThan(25)
  expect(cases.map(({ title }) => title.split(',')[0])).toEqual(
    expect.arrayContaining(['rare.jsonl:6', 'long.jsonl:2', 'deep.jsonl:20']),
  )
  expect(warnings).toMatch(/Replaying \d+ of the logs' 196 requests.*They call 3 tools/)

  const ids = cases.slice(0, 2).map(({ scenario }) => scenario)
  const baseline = logFile('')
  await run({
    simulator: true,
    replay: [folder],
    scenarios: ids,
    baseline,
    update: true,
    trials: 1,
  })
  save('newer', [['mcp__newer', {}]])
  const later = await planOf({ ...flags, baseline })
  expect(later.cases.map(({ scenario }) => scenario)).toEqual(ids)
})

it('fails prose where a call is required, or where the log has one in every row', async () => {
  const { flags } = await decidingServer(() => 'Sunny.')
  const outcomes = async (rows) => outcomesOf(await run({ ...flags, replay: [logFile(rows)] }))
  const row = (question, reply) => ({ url: '/v1/chat/completions', body: ask(question), reply })
  const called = { calls: [{ name: 'read', arguments: '{}' }] }
  const named = { type: 'function', function: { name: 'read' } }
  expect(
    await outcomes(['required', named].map((tool_choice) => ask('a', { tool_choice }))),
  ).toEqual(Array(2).fill('protocol-violation'))
  expect(await outcomes([row('a', called), row('b', called)])).toEqual(
    Array(2).fill('wrong-behaviour'),
  )
  expect(await outcomes([row('a', called), row('b', { content: 'Hi' })])).toEqual(['pass', 'pass'])
})

it('says so when no request offers a tool', async () => {
  const { warnings } = await planOf({ replay: [logFile([{ input: 'Hi' }])] })
  expect(warnings).toMatch(/No request of the logs offers a tool/)
})

it("sends numbers and keys as they were written, and Codex's web_search, but no key", async () => {
  const { flags, requests } = await decidingServer(() => 'Hi')
  const schema = '{"b":{"minimum":1.0,"maximum":1},"2":{"enum":[1234567890123456789,1e3]},"1":{}}'
  const tools = `[{"type":"function","function":{"name":"a","parameters":{"properties":${schema}}}}]`
  const body = `{"messages":[{"role":"user","content":"Hi"}],"temperature":1.0,"tools":${tools}`
  const keys =
    '"api_key":"KEY1","extra_headers":{"Authorization":"KEY2"},"extra_body":{"apiKey":"KEY3"}'
  const wrapped = { call_type: 'acompletion', proxy_server_request: `${body},"seed":1,${keys}}` }
  const codex = {
    input: [
      { type: 'reasoning', encrypted_content: 'gAAAAB' },
      { role: 'user', content: 'Hi' },
    ],
    tools: [{ type: 'web_search' }],
  }
  const { folder } = await run({
    ...flags,
    replay: [logFile(`${body},${keys}}\n${jsonLines([wrapped, codex])}`)],
  })
  const sent = (route) => requests.filter(({ path }) => path.endsWith(route))
  expect(sent('completions').map(({ raw }) => raw.slice(0, body.length))).toEqual([body, body])
  expect(sent('responses')[0].body).toEqual({
    ...codex,
    input: codex.input.slice(1),
    model: 'ours',
  })
  expect(JSON.stringify(requests) + filesIn(folder)).not.toMatch(/KEY\d/)
})

it('writes no secret, and publishes no text of a log, whatever went wrong', {
  tags: 'slow',
}, async () => {
  const [secret, echoed] = ['q7Zr2KxW'.repeat(5), `ghp_${'m9Tb4Vn8x'.repeat(4)}`]
  const replies = {
    leak: (said) =>
      `<tool_call>{"name": "walrus_read", "arguments": "${said}"}</tool_call> ${echoed}`,
    broken: (said) => [call('walrus_read', `{"${said}`)],
    changed: (said) => [call('walrus_read', { path: said.slice(0, 12) })],
    refused: (said, response) => json(response, { error: { message: `Bad input ${said}` } }, 400),
    crashed: (said, response) => json(response, { error: { message: `Error at ${said}` } }, 500),
  }
  let isSound = true
  const { flags } = await decidingServer(({ messages: [{ content }] }, response) => {
    const reply = !isSound && replies[`${content}`.split(' ')[1]]
    return reply ? reply(content, response) : [call('walrus_read', { path: 'a' })]
  })
  const tools = [tool('walrus_read')]
  const log = logFile(
    Object.keys(replies).map((kind) =>
      ask(`walrus ${kind} AWS_SECRET_ACCESS_KEY=${secret}`, { tools }),
    ),
  )
  const [baseline, summary] = ['b.json', 'summary.md'].map((name) => join(dirname(log), name))
  const target = { ...flags, replay: [log], baseline }
  await run({ ...target, update: true })
  isSound = false
  vi.stubEnv('GITHUB_STEP_SUMMARY', summary)
  const shown = []
  for (const { folder, ...record } of [await run(target), await run({ ...flags, replay: [log] })]) {
    expect(filesIn(folder)).toContain('walrus')
    expect(filesIn(folder)).not.toMatch(new RegExp(`${secret.slice(0, 10)}|${echoed}`))
    publishSummary([{ folder, record }])
    shown.push(renderJUnit([record]))
    for (const result of record.cases) {
      const evidence = record.gate?.evidence[result.id]
      const standing = evidence ? { state: 'regressed', evidence } : {}
      const context = { task: { meta: {} }, skip: (note) => shown.push(note) }
      await presentResult(result, standing, record, context).catch((error) =>
        shown.push(error.message),
      )
      shown.push(JSON.stringify(context.task.meta))
    }
  }
  vi.unstubAllEnvs()
  const published = [
    ...shown,
    ...[summary, baseline].map((path) => readFileSync(path, 'utf8')),
  ].join('\n')
  expect(published).toContain('Tool calls came back as text')
  expect(published.match(/.{0,150}walrus/g)).toBeNull()
})

it("has repro warn that its folder holds a log's text, which is without the log's key", {
  tags: 'slow',
}, async () => {
  const { flags } = await decidingServer(() => [call('read', '{')])
  const { folder, ...record } = await run({
    ...flags,
    replay: [logFile([ask('Hi', { api_key: 'KEY1' })])],
  })
  writeRecord(folder, record)
  const [output, said] = [join(folder, 'out'), []]
  for (const stream of ['log', 'error'])
    vi.spyOn(console, stream).mockImplementation((line) => said.push(line))
  await repro([folder, record.cases[0].id], { output, outputDir: dirname(folder) })
  vi.restoreAllMocks()
  expect(said.at(-1)).toMatch(/^Warning: .*out holds text from your log/)
  expect(filesIn(output)).not.toContain('KEY1')
})

it('gives up on a pattern that backtracks for hours, and says so', async () => {
  const tools = [tool('read', { path: { type: 'string', pattern: '^(\\w+\\s?)+$' } })]
  const { flags } = await decidingServer(() => [call('read', { path: `${'a'.repeat(69)}.` })])
  const { cases } = await run({ ...flags, replay: [logFile([ask('Hi', { tools })])] })
  expect(cases[0].warnings).toEqual([expect.stringMatching(/not checked.*took too long/)])
})
