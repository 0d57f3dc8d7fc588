import fc from 'fast-check'
import { expect, it } from 'vitest'
import { ask, jsonLines, readRequests as read, tool } from '../support/agent-log.ts'

const LAYOUTS = [
  jsonLines,
  (rows) => jsonLines(rows).replaceAll('\n', '\n\n  \n').trimEnd(),
  (rows) => JSON.stringify(rows),
  (rows) => JSON.stringify(rows, null, 2),
  (rows) => JSON.stringify({ data: rows, total: 2, more: [{}] }, null, '\t'),
  (rows) => rows.map((row) => JSON.stringify(row, null, 1)).join('\n'),
  (rows) => jsonLines(rows.map((row) => [row])),
]
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
]

it('reads the same requests in any layout and encoding', async () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...'"\\{}[]\n,é漢😀∢尢') }), {
    minLength: 1,
    maxLength: 3,
  })
  const saved = fc.asyncProperty(
    texts,
    fc.constantFrom(...LAYOUTS),
    fc.constantFrom(...ENCODINGS),
    async (said, layOut, encode) => {
      const rows = said.map((text) => ask(text))
      expect((await read(encode(layOut(rows)))).bodies).toEqual(rows)
    },
  )
  await fc.assert(saved, { seed: 1, numRuns: 30 })
})

it.each(['', 'x'])('reads a row whose escapes fall across two reads (%j)', async (shift) => {
  const rows = [ask(shift + '"'.repeat(600_000)), ask('next')]
  expect((await read(rows)).requests.map(({ place }) => place.line)).toEqual([1, 2])
})

const { model: _, ...chat } = ask('Hi')
const { messages, tools } = chat
const anthropic = { system: 'Be brief.', messages, tools: [{ name: 'now', input_schema: {} }] }

it.each([
  ['a body with no model', chat, 'chat', chat],
  ['a body of Messages', anthropic, 'messages', anthropic],
  ['a body of Responses', { input: 'Hi' }, 'responses', { input: 'Hi' }],
  [
    "OpenAI's batch file",
    { custom_id: 'a', method: 'POST', url: '/v1/chat/completions', body: chat },
    'chat',
    chat,
  ],
  ["Anthropic's batch file", { custom_id: 'a', params: { messages } }, 'messages', { messages }],
  [
    "LiteLLM's payload",
    {
      call_type: 'acompletion',
      stream: true,
      messages,
      model_parameters: { tools, max_retries: 2, extra_body: { top_k: 5 } },
    },
    'chat',
    { ...chat, stream: true, top_k: 5 },
  ],
  [
    "LiteLLM's payload for Messages",
    {
      call_type: 'anthropic_messages',
      messages: [{ role: 'system', content: 'Be brief.' }, ...messages],
      model_parameters: { tools: anthropic.tools },
    },
    'messages',
    anthropic,
  ],
  [
    "LiteLLM's payload for Messages that it translated",
    {
      call_type: 'anthropic_messages',
      messages,
      model_parameters: {
        max_tokens: 9,
        tool_choice: 'required',
        tools: [{ type: 'function', function: { name: 'now', parameters: {} } }],
      },
    },
    'messages',
    { messages, max_tokens: 9, tool_choice: { type: 'any' }, tools: anthropic.tools },
  ],
  [
    "LiteLLM's spend log",
    {
      call_type: 'acompletion',
      api_key: 'hash',
      messages: '{}',
      proxy_server_request: JSON.stringify({
        ...chat,
        litellm_call_id: 'a',
        _litellm_strip_stream_usage: true,
        metadata: { user_api_key: 'k' },
      }),
    },
    'chat',
    chat,
  ],
  [
    "the arguments of LiteLLM's callback",
    {
      call_type: 'aresponses',
      litellm_params: { proxy_server_request: { body: { input: 'Hi' } } },
    },
    'responses',
    { input: 'Hi' },
  ],
])('reads %s', async (_name, row, api, body) => {
  const { requests, bodies } = await read([row])
  expect([requests[0].api, bodies]).toEqual([api, [body]])
})

it.each([
  [{ messages: {}, proxy_server_request: {} }, /store_prompts_in_spend_logs/],
  [ask('See [base64_data truncated: 1.2MB]'), /cut an image short/],
  [{ messages: "[{'role': 'user', 'content': 'Hi...truncated by litellm" }, /logger cut short/],
  [
    {
      proxy_server_request: ask('Hi', {
        tools: [tool('a... (litellm_truncated skipped 9 chars)')],
      }),
    },
    /MAX_STRING_LENGTH_PROMPT_IN_DB/,
  ],
])("leaves out a row of LiteLLM's that is not whole, and says why (%#)", async (row, reason) => {
  const { bodies, warnings } = await read([{ call_type: 'acompletion', ...row }])
  expect([bodies, warnings]).toEqual([[], [expect.stringMatching(reason)]])
})

it('says which rows it left out, such as a last one that is still being written', async () => {
  const others = [{ url: '/v1/embeddings', body: { input: 'a' } }, { call_type: 'aembedding' }]
  const { bodies, warnings } = await read(`${jsonLines([chat, ...others])}{"messages":[{"ro`)
  expect(bodies).toEqual([chat])
  expect(warnings).toEqual([
    expect.stringMatching(/log.jsonl:2: left out 2 rows for another route/),
    expect.stringMatching(/log.jsonl:4: left out 1 row that ends in the middle/),
  ])
})

it.each([
  [
    `${jsonLines([chat])}\r\n{"messages":[{"ro\n${jsonLines([chat, chat])}`,
    /jsonl:3: it is not JSON/,
  ],
  [`${jsonLines([chat])}oops\n`, /jsonl:2: it is not a JSON object/],
  [`[\n${JSON.stringify(chat)},\n{"prompt": "Hi"}\n]`, /jsonl:3: messages/],
  [`[\n${JSON.stringify(chat)},`, /jsonl:2: the array never ends/],
  [[{ type: 'note' }], /jsonl:1: it is no log that we know. We can read .*Claude Code.*HAR files/],
  ['question,answer\n', /jsonl:1: it is not a JSON object.* We can read /],
  [[{ input: 'Is it raining in Oslo?', tool_name: 'get_weather' }], /test case.*YAML scenarios/],
  [[{ input: 'Is it raining in Oslo?', output: 'Yes' }], /test case.*"output"/],
  [[{ ...chat, expected_tool_calls: [] }], /test case/],
  [
    [ask('Hi', { tools: [tool('read', { path: { $ref: '#/properties/path' } })] })],
    /jsonl:1: .*\$ref/,
  ],
  [Buffer.from([0x1f, 0x8b, 8]), /gunzip/],
])('refuses a bad log by its line (%#)', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message)
})
