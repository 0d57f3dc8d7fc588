import { expect, it } from 'vitest'
import { ask, call, claudeSession, jsonLines, readRequests, tool } from '../support/agent-log.ts'

const text = (said) => ({ type: 'text', text: said })

/** A body's history in short, whichever API it is for. */
function outline({ messages, input }) {
  const short = (part) => {
    if (typeof part === 'string' || Array.isArray(part)) return [part].flat().flatMap(words)
    const { name, arguments: args, input: given } = part.function ?? part
    if (name) return `${name}(${args ?? JSON.stringify(given)})`
    return [part.thinking, part.text, part.output, part.content, part.tool_calls].flatMap(words)
  }
  const words = (part) => (typeof part === 'string' ? part || [] : part ? short(part) : [])
  return (messages ?? input)
    .filter(({ role }) => role !== 'system')
    .flatMap(short)
    .join(' | ')
}

it('reads Claude Code: split replies, side chains, compaction, its own notices and broken rows', async () => {
  const row = (uuid, parentUuid, role, content, id, more) => ({
    uuid,
    parentUuid,
    type: role,
    message: { role, content, id },
    ...more,
  })
  const use = (id, file_path) => [{ type: 'tool_use', id, name: 'Read', input: { file_path } }]
  const result = (id, content) => [{ type: 'tool_result', tool_use_id: id, content }]
  const picture = { type: 'image', source: { type: 'base64', data: 'AAAA' } }
  const { bodies, requests, warnings } = await readRequests(
    `${jsonLines([
      { type: 'a-kind-of-next-year' },
      row('1', null, 'user', 'Look'),
      row('2', '1', 'assistant', [{ type: 'thinking', thinking: 'Hm', signature: 'SIGNED' }], 'a'),
      row('3', '2', 'assistant', use('x', 'a'), 'a'),
      row('4', '3', 'user', result('x', 'A')),
      row('s1', null, 'user', 'Aside', undefined, { isSidechain: true }),
      row('s2', 's1', 'assistant', [text('Fine')], 'b', { isSidechain: true }),
      row('5', '3', 'assistant', use('y', 'b'), 'a'),
      row('6', '5', 'user', result('y', [picture])),
      row('7', '6', 'assistant', [text('API Error')], 'c', { isApiErrorMessage: true }),
    ])}{"torn": "by a cra\n${jsonLines([
      row('8', '7', 'assistant', use('z', 'c'), 'd'),
      row('9', '8', 'user', 'Stop'),
      row('10', '9', 'assistant', [text('Stopped')], 'e'),
      { uuid: '11', type: 'system', subtype: 'compact_boundary', logicalParentUuid: '10' },
      row('12', '11', 'user', 'Summary'),
      row('13', '12', 'assistant', [text('On')], 'f'),
    ])}`,
  )
  const read =
    'Look | Hm | Read({"file_path":"a"}) | Read({"file_path":"b"}) | A | [An image or a file was here.]'
  expect(bodies.map(outline)).toEqual([
    'Look',
    'Aside',
    read,
    `${read} | Read({"file_path":"c"}) | The call was interrupted. | Stop`,
    'Summary',
  ])
  expect(JSON.stringify(bodies)).not.toMatch(/SIGNED|AAAA/)
  expect(requests.map(({ api, place }) => `${api} ${place.line}`)[2]).toBe('messages 12')
  expect(warnings).toEqual([expect.stringMatching(/:11: left out 1 row that a crash/)])
})

it("adds to the profile's tools what the calls show, and leaves earlier turns as they were", async () => {
  const calls = [
    ['Read', { file_path: 'a' }],
    ['mcp__db__query', { sql: 'x', limit: 1, tags: ['a'] }],
  ]
  const { bodies, requests } = await readRequests(claudeSession('Go', calls))
  const named = (body, name) => body.tools.find((one) => one.name === name)?.input_schema
  expect(named(bodies[0], 'Read').required).toEqual(['file_path'])
  expect(named(bodies[0], 'mcp__db__query')).toBeUndefined()
  expect(named(bodies[1], 'mcp__db__query').properties).toEqual({
    sql: { type: 'string' },
    limit: { type: 'number' },
    tags: { type: 'array', items: { type: 'string' } },
  })
  expect(requests[0].notes[0]).toMatch(/Claude Code lack the system prompt and the tools/)
})

it('reads Codex: its instructions, free-form calls, a rollback and a compaction', async () => {
  const item = (payload) => ({ type: 'response_item', payload })
  const said = (role, words) => ({
    type: 'message',
    role,
    content: [{ type: 'input_text', text: words }],
  })
  const { bodies } = await readRequests([
    { type: 'session_meta', payload: { base_instructions: { text: 'Be Codex.' } } },
    item(said('developer', 'No network.')),
    item(said('user', 'Patch')),
    item({ type: 'reasoning', summary: [], encrypted_content: 'gAAAAsecret' }),
    item(said('assistant', 'On it')),
    item({ type: 'custom_tool_call', call_id: 'c', name: 'apply_patch', input: '*** x' }),
    item({ type: 'custom_tool_call_output', call_id: 'c', output: 'Patched' }),
    item(said('assistant', 'Done')),
    item(said('user', 'Oops')),
    { type: 'event_msg', payload: { type: 'thread_rolled_back', num_turns: 1 } },
    item(said('user', 'More')),
    item(said('assistant', 'No')),
    { type: 'compacted', payload: { replacement_history: [said('user', 'Summary')] } },
    item(said('assistant', 'Next')),
  ])
  const patched = 'Patch | On it | apply_patch({"input":"*** x"}) | Patched'
  expect(bodies.map(outline)).toEqual(['Patch', patched, `${patched} | Done | More`, 'Summary'])
  expect(bodies[0].instructions).toBe('Be Codex.\n\nNo network.')
  expect(bodies[0].tools.at(-1).type).toBe('web_search')
  expect(JSON.stringify(bodies)).not.toContain('gAAAA')
})

it('reads pi: an aborted turn, a branch, and what a compaction keeps', async () => {
  const row = (id, parentId, role, content, more) => ({
    type: 'message',
    id,
    parentId,
    message: { role, content, ...more },
  })
  const { bodies } = await readRequests([
    { type: 'session', version: 3, id: 's' },
    row('a', null, 'user', 'One'),
    row('b', 'a', 'assistant', [text('Hal')], { stopReason: 'aborted' }),
    row('c', 'b', 'user', 'Two'),
    row('d', 'c', 'assistant', [{ type: 'toolCall', id: 'x|y', name: 'ls', arguments: {} }]),
    row('e', 'd', 'toolResult', [text('Files')], { toolCallId: 'x|y' }),
    { type: 'compaction', id: 'f', parentId: 'e', summary: 'Short', firstKeptEntryId: 'd' },
    row('g', 'f', 'assistant', [text('Seen')]),
    row('h', 'a', 'assistant', [text('Branch')]),
  ])
  expect(bodies.map(outline)).toEqual([
    'One\n\nTwo',
    expect.stringMatching(/Short \| ls\(\{\}\) \| Files$/),
    'One',
  ])
})

it("reads OpenCode's export, step by step", async () => {
  const step = { type: 'step-start' }
  const state = { status: 'error', input: { command: 'ls' }, error: 'Denied' }
  const messages = [
    { info: { role: 'user' }, parts: [text('List'), { ...text('Hidden'), ignored: true }] },
    {
      info: { role: 'assistant' },
      parts: [step, { type: 'tool', callID: 'c', tool: 'bash', state }, step, text('Sorry')],
    },
    { info: { role: 'assistant', summary: true }, parts: [text('Summary')] },
    { info: { role: 'assistant' }, parts: [text('Next')] },
  ]
  const { bodies } = await readRequests(JSON.stringify({ info: { id: 's' }, messages }, null, 2))
  expect(bodies.map(outline)).toEqual(['List', 'List | bash({"command":"ls"}) | Denied', 'Summary'])
})

const { function: spec } = tool('read')
const chatHistory = [
  { role: 'user', content: 'Hi' },
  { role: 'assistant', tool_calls: [call('read', { path: 'a' }, 'c')] },
  { role: 'tool', tool_call_id: 'c', content: 'A' },
]
const conventions = {
  'gen_ai.input.messages': JSON.stringify([
    { role: 'user', parts: [{ type: 'text', content: 'Hi' }] },
    {
      role: 'assistant',
      parts: [{ type: 'tool_call', id: 'c', name: 'read', arguments: { path: 'a' } }],
    },
    { role: 'tool', parts: [{ type: 'tool_call_response', id: 'c', response: 'A' }] },
  ]),
  'gen_ai.tool.definitions': JSON.stringify([spec]),
}
const aiSdk = {
  'ai.operationId': 'ai.streamText.doStream',
  'ai.prompt.messages': JSON.stringify([
    { role: 'user', content: [text('Hi')] },
    {
      role: 'assistant',
      content: [{ type: 'tool-call', toolCallId: 'c', toolName: 'read', input: { path: 'a' } }],
    },
    {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: 'c', output: { type: 'text', value: 'A' } }],
    },
  ]),
  'ai.prompt.tools': [
    JSON.stringify({ ...spec, parameters: undefined, inputSchema: spec.parameters }),
  ],
}
const flattened = {
  'gen_ai.prompt.0.role': 'user',
  'gen_ai.prompt.0.content': 'Hi',
  'gen_ai.prompt.1.role': 'assistant',
  'gen_ai.prompt.1.tool_calls.0.name': 'read',
  'gen_ai.prompt.1.tool_calls.0.arguments': '{"path":"a"}',
  'gen_ai.prompt.2.role': 'tool',
  'gen_ai.prompt.2.content': 'A',
  'llm.request.functions.0.name': 'read',
  'llm.request.functions.0.description': spec.description,
  'llm.request.functions.0.parameters': JSON.stringify(spec.parameters),
}
function otlp(attributes) {
  const wrap = (value) =>
    Array.isArray(value) ? { arrayValue: { values: value.map(wrap) } } : { stringValue: value }
  const pairs = Object.entries(attributes).map(([key, value]) => ({ key, value: wrap(value) }))
  return {
    resourceSpans: [{ scopeSpans: [{ spans: [{ name: 'GET /' }, { attributes: pairs }] }] }],
  }
}
const generation = {
  traceId: 't',
  type: 'GENERATION',
  input: { messages: chatHistory, tools: [tool('read')] },
}
const entry = (url, body) => ({
  startedDateTime: '',
  request: { method: 'POST', url, postData: { text: JSON.stringify(body) } },
})

it.each([
  ["OTLP with OpenTelemetry's conventions", otlp(conventions)],
  ["OTLP with the AI SDK's attributes", otlp(aiSdk)],
  ["OTLP with OpenLLMetry's attributes", otlp(flattened)],
  ['a single span', { context: {}, attributes: conventions }],
  ["Langfuse's trace", { trace: {}, observations: [{ type: 'SPAN' }, generation] }],
  [
    "a page of Langfuse's API",
    { data: [{ ...generation, input: JSON.stringify(generation.input) }] },
  ],
  [
    'a HAR file',
    {
      log: {
        pages: [{ id: 'p' }],
        entries: [
          entry('https://a.example/track', ask('Other')),
          entry('https://a.example/v1/chat/completions?key=1', generation.input),
        ],
      },
    },
  ],
])('reads %s', async (_, file) => {
  for (const content of [JSON.stringify(file), JSON.stringify(file, null, 2)]) {
    const { bodies } = await readRequests(content)
    expect(bodies.map(outline)).toEqual(['Hi | read({"path":"a"}) | A'])
    expect(bodies[0].tools).toEqual([tool('read')])
  }
})
