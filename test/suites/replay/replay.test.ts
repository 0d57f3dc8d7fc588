import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { ask, call, conversation, decidingServer, logFile, tool } from '../../support/agent-log.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { json } from '../../support/servers.ts'

const idsOf = (record) => record.cases.map(({ id }) => id)
const questionOf = (body) => body.messages.at(-1).content

it('sends a body as it was logged, but for the model and what the user overrides', async () => {
  const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
  const body = ask([image], {
    temperature: 0.7,
    max_completion_tokens: 900,
    vendor: { z: 1, a: 2 },
  })
  const { flags, bodies } = await decidingServer(() => 'A cat.')
  const replay = [logFile([body])]
  await run({ ...flags, replay })
  await run({ ...flags, replay, temperature: 0, maxTokens: 64, extraBody: { vendor: null } })
  const [plain, overridden] = bodies()
  expect(JSON.stringify(plain)).toBe(JSON.stringify({ ...body, model: 'ours' }))
  expect(overridden).toEqual({
    ...ask([image]),
    model: 'ours',
    temperature: 0,
    max_completion_tokens: 64,
  })
})

it("fails on each wire defect, by the request's own tools", async () => {
  const replies = {
    pass: [call('read', { path: 'a' })],
    'leaked-tool-call': '<tool_call>{"name": "read", "arguments": {}}</tool_call>',
    'malformed-arguments': [call('read', '{"path": ')],
    'schema-violation 1': [call('read', { path: 7 })],
    'schema-violation 2': [call('erase', {})],
    'empty-answer': '',
    'degenerate-output': '!'.repeat(600),
  }
  const { flags } = await decidingServer((body) => replies[questionOf(body)])
  const kinds = Object.keys(replies)
  const { cases } = await run({ ...flags, replay: [logFile(kinds.map((kind) => ask(kind)))] })
  const inLogOrder = cases.toSorted((a, b) => a.title.localeCompare(b.title))
  expect(outcomesOf({ cases: inLogOrder })).toEqual(kinds.map((kind) => kind.split(' ')[0]))
})

it('replays each API on its own route, and sends nothing that would run a tool', async () => {
  const parameters = { type: 'object', properties: {} }
  const rows = [
    ask('a', { stream: true, max_tokens: 1 }),
    {
      system: 'Be brief.',
      messages: ask('b').messages,
      tools: [{ name: 'now', input_schema: parameters }],
    },
    { input: 'c', stream: true, tools: [{ type: 'function', name: 'now', parameters }] },
    { input: 'd', tools: [{ type: 'mcp', server_label: 'mail' }] },
    { input: 'e', previous_response_id: 'resp_1' },
  ].map((row, at) => (at === 0 ? { ...row, tools: undefined } : row))
  const record = await run({ simulator: true, replay: [logFile(rows)] })
  expect(outcomesOf(record).sort()).toEqual(['pass', 'pass', 'pass', 'skipped', 'skipped'])
})

it('makes a request cold with a nonce where the server has no switch for that', async () => {
  const { flags, bodies } = await decidingServer(() => 'Hello.')
  await run({ ...flags, replay: [logFile([ask('Hi')])], cache: 'cold' })
  const [{ messages, tools }] = bodies()
  expect([messages[0].content, tools[0].function.description].join()).toMatch(
    /^(\[\d{12}\]) Hi,\1 The read/,
  )
})

it('has the simulator call the tools of a log, so that its faults show', async () => {
  const flags = { simulator: true, replay: [logFile(conversation('tides', 2))] }
  const { cases } = await run({ ...flags, fault: ['leak'] })
  expect(outcomesOf({ cases })).toEqual(['leaked-tool-call', 'pass'])
  expect(cases[0].message).toContain('The request is at log.jsonl:1.')
})

it('does not take a call of another kind for an empty reply', async () => {
  const message = { role: 'assistant', function_call: { name: 'now', arguments: '{}' } }
  const { flags } = await decidingServer((_, response) =>
    json(response, { choices: [{ message, finish_reason: 'stop' }] }),
  )
  const { cases } = await run({ ...flags, replay: [logFile([ask('Hi')])] })
  expect(cases[0]).toMatchObject({
    outcome: 'pass',
    warnings: [expect.stringMatching(/another kind/)],
  })
})

it('lowers a budget that the window refuses, and says so', async () => {
  const { flags, bodies } = await decidingServer((body, response) =>
    body.max_tokens > 8192
      ? json(response, { error: "This model's maximum context length is 32768 tokens." }, 400)
      : 'Hello.',
  )
  const { cases } = await run({ ...flags, replay: [logFile([ask('Hi', { max_tokens: 128_000 })])] })
  expect(cases[0]).toMatchObject({ outcome: 'pass', warnings: [expect.stringMatching(/lowered/)] })
  expect(bodies().map((body) => body.max_tokens)).toEqual([128_000, 4096])
})

it('prefills a conversation of 50 turns about once, even in parallel', async () => {
  const replay = [logFile(conversation('tides', 50).reverse())]
  const { cases } = await run({ simulator: true, replay, parallel: 4 })
  const uncached = cases.reduce(
    (sum, { totals }) => sum + totals.promptTokens - totals.cachedTokens,
    0,
  )
  expect(uncached / cases.at(-1).promptTokens).toBeLessThan(1.2)
})

it('takes interleaved conversations one at a time, drops duplicates, and keeps ids as rows come', async () => {
  const [tides, bees] = [conversation('tides', 3), conversation('bees', 3)]
  const mixed = tides.flatMap((row, at) => [row, bees[at], { ...row, model: 'other', user: 'u' }])
  const { flags, bodies } = await decidingServer(() => 'Done.')
  const before = await run({ ...flags, replay: [logFile(mixed)], parallel: 1 })
  expect(before.warnings).toEqual([expect.stringMatching(/9 rows hold 6 distinct/)])
  expect(bodies().map(({ messages }) => messages.length)).toEqual([2, 4, 6, 2, 4, 6])
  expect(
    new Set(
      bodies()
        .slice(0, 3)
        .map(({ messages }) => messages[1].content),
    ).size,
  ).toBe(1)

  const after = await run({ ...flags, replay: [logFile([ask('new'), ...bees, ...tides])] })
  expect(idsOf(after)).toEqual(expect.arrayContaining(idsOf(before)))
  expect(JSON.stringify(after.cases)).not.toMatch(/tides|bees/)
})

it('samples whole conversations, and covers a rare tool', async () => {
  const usual = Array.from({ length: 20 }, (_, at) => conversation(`topic ${at}`, 3))
  const replay = [logFile([...usual.flat(), ...conversation('the rare', 3, { name: 'list' })])]
  const { flags, bodies } = await decidingServer(() => 'Done.')
  await run({ ...flags, replay, limit: 6 })
  const topics = bodies().map(({ messages }) => messages[1].content)
  expect(topics).toHaveLength(6)
  expect(new Set(topics).size).toBe(2)
  expect(topics).toContain('Look into the rare.')
})

it('shrinks a failing request of 100 turns to the messages and the tool that matter', async () => {
  const tools = ['read', ...'abcdefghijklmnopqrst'].map((name) => tool(name))
  const body = conversation('tides', 100, { tools }).at(-1)
  body.messages[81].content += ' </parameter>'
  const { flags } = await decidingServer(({ messages, tools = [] }) =>
    JSON.stringify(messages).includes('</parameter>') &&
    tools.some((one) => one.function.name === 'k')
      ? [call('k', '{"path": "')]
      : 'Done.',
  )
  const { cases, folder } = await run({ ...flags, replay: [logFile([body])] })
  expect(cases[0].message).toMatch(/still fails with [34] messages and [12] tools?/)
  const evidence = readFileSync(join(folder, cases[0].requests))
  expect(evidence.length).toBeLessThan(2000)
})
