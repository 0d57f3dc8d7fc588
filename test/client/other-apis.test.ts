import { describe, expect, it } from 'vitest'
import { findDefect, findDeviations } from '../../src/client/defects.ts'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import { SURFACES } from '../../src/simulator/surfaces/index.ts'
import { decodeRequest } from '../../src/simulator/surfaces/request.ts'
import { kindsOf, read, sse } from './support.ts'

describe('a Messages stream', () => {
  const start = (usage) => ({
    type: 'message_start',
    message: { id: 'm', type: 'message', role: 'assistant', usage },
  })
  const block = (index, content_block) => ({ type: 'content_block_start', index, content_block })
  const delta = (index, delta) => ({ type: 'content_block_delta', index, delta })
  const end = (usage) => ({ type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage })
  const STOP = { type: 'message_stop' }
  const USE = block(0, { type: 'tool_use', id: 'a', name: 'now' })
  const CLOSE = { type: 'content_block_stop', index: 0 }

  it.each([
    ['llama.cpp', { input_tokens: 1, cache_read_input_tokens: 34 }, { output_tokens: 5 }, 34],
    ['a proxy', { input_tokens: 0 }, { input_tokens: 35, output_tokens: 5 }, null],
    [
      'vLLM',
      { input_tokens: 35 },
      {
        input_tokens: 3,
        cache_read_input_tokens: 16,
        cache_creation_input_tokens: 16,
        output_tokens: 5,
      },
      16,
    ],
  ])('counts the whole prompt as %s reports it', async (_, first, last, cachedTokens) => {
    const reply = await read(
      sse(start(first), { type: 'ping' }, USE, CLOSE, end(last), STOP),
      'messages',
    )
    expect(reply).toMatchObject({
      finishReason: 'tool_calls',
      calls: [{ name: 'now' }],
      deviations: [],
    })
    expect(reply.usage).toEqual({ promptTokens: 35, completionTokens: 5, cachedTokens })
  })

  it.each([
    ['missing-event', [USE, CLOSE, end(), STOP]],
    ['missing-event', [start(), USE, CLOSE, end()]],
    ['unclosed-block', [start(), USE, end(), STOP]],
    ['stray-event', [start(), start(), end(), STOP]],
    ['stray-event', [start(), USE, CLOSE, delta(0, { type: 'input_json_delta' }), end(), STOP]],
    ['block-index', [start(), { ...USE, index: 1 }, { ...CLOSE, index: 1 }, end(), STOP]],
    ['block-mismatch', [start(), delta(3, { type: 'text_delta', text: 'a' }), end(), STOP]],
    ['shared-index', [start(), block(0, { type: 'text', text: '' }), USE, CLOSE, end(), STOP]],
  ])('has the deviation %s', async (kind, events) => {
    expect(kindsOf(await read(sse(...events), 'messages'))).toEqual([kind])
  })

  it('notes events with no name, which the official clients skip', async () => {
    const body = sse(start(), end(), STOP).replace(/^event: .*\n/gm, '')
    expect(kindsOf(await read(body, 'messages'))).toEqual(['unnamed-event'])
  })

  it.each(['server_tool_use', 'mcp_tool_use'])(
    "takes a %s block as the server's own",
    async (type) => {
      const input = delta(0, { type: 'input_json_delta', partial_json: '{"query":"x"}' })
      const body = sse(
        start(),
        block(0, { type, id: 'a', name: 'search' }),
        input,
        CLOSE,
        end(),
        STOP,
      )
      expect(await read(body, 'messages')).toMatchObject({ calls: [], deviations: [] })
    },
  )

  it('says that the model refused, and does not blame the server', async () => {
    const refusal = { type: 'message_delta', delta: { stop_reason: 'refusal' } }
    const reply = await read(sse(start(), refusal, STOP), 'messages')
    expect(findDefect({ request: { maxTokens: 100 }, reply })).toEqual({
      cause: 'wrong-behaviour',
      message: expect.stringMatching(/refused/),
    })
  })

  it.each([
    ['{"type":"error","error":{"type":"api_error","message":"it died"}}'],
    ['{"code":500,"message":"it died"}'],
  ])('ends at the error event %s', async (data) => {
    const body = `${sse(start())}event: error\ndata: ${data}\n\n`
    await expect(read(body, 'messages')).rejects.toThrow(/broke off .*it died/)
  })
})

it('reads a whole message whose content is null, as Ollama sends it, as an empty reply', async () => {
  const body = {
    id: 'm',
    type: 'message',
    role: 'assistant',
    content: null,
    stop_reason: 'end_turn',
  }
  const reply = await read(JSON.stringify(body), 'messages')
  expect([reply.content, kindsOf(reply)]).toEqual(['', ['missing-field']])
})

describe('a Responses stream', () => {
  const item = (args) => ({ type: 'function_call', call_id: 'fc_1', name: 'get', arguments: args })
  // As llama.cpp writes it: no item id, no output index and no `arguments.done`.
  const stream = (deltas, done, usage) =>
    sse(
      { type: 'response.output_item.added', item: item('') },
      { type: 'response.function_call_arguments.delta', item_id: 'fc_1', delta: deltas },
      { type: 'response.output_item.done', item: item(done) },
      {
        type: 'response.completed',
        response: { status: 'completed', output: [item(done)], usage },
      },
    )

  it('takes a call from its finished item, and reports deltas that say otherwise', async () => {
    const call = { id: 'fc_1', name: 'get', arguments: '{"a": 1}' }
    const agreed = await read(stream('{"a":1}', call.arguments), 'responses')
    expect(agreed).toMatchObject({ calls: [call], finishReason: 'tool_calls', deviations: [] })
    const lost = await read(stream('a":1}', call.arguments), 'responses')
    expect(lost).toMatchObject({ calls: [call], deviations: [{ kind: 'item-mismatch' }] })
  })

  const added = { type: 'response.output_item.added', item: item('') }
  const done = (changes) => ({
    type: 'response.output_item.done',
    item: { ...item('{}'), ...changes },
  })
  const completed = (...output) => ({ type: 'response.completed', response: { output } })
  const said = (text) => ({ type: 'message', content: [{ type: 'output_text', text }] })

  it.each([
    ['unannounced-call', [done(), completed()]],
    ['blank-arguments', [added, done({ arguments: '' }), completed()]],
    ['final-mismatch', [added, done({ name: 'put' }), completed()]],
    ['final-mismatch', [added, done(), completed(item('{"a":1}'))]],
    ['final-mismatch', [{ type: 'response.output_text.delta', delta: 'a' }, completed(said('b'))]],
    [
      'changing-id',
      [{ ...added, output_index: 0 }, { ...done({ call_id: 'b' }), output_index: 0 }, completed()],
    ],
    [
      'unclosed-block',
      [
        added,
        { type: 'response.function_call_arguments.delta', item_id: 'fc_1', delta: '{}' },
        completed(),
      ],
    ],
  ])('has the deviation %s', async (kind, events) => {
    expect(kindsOf(await read(sse(...events), 'responses'))).toEqual([kind])
  })

  it('knows a cut reply by its count when the status says completed', async () => {
    const output = [{ type: 'message', content: [{ type: 'output_text', text: '1, 2' }] }]
    const body = JSON.stringify({ status: 'completed', output, usage: { output_tokens: 8 } })
    const evidence = {
      request: { api: 'responses', maxTokens: 8 },
      reply: await read(body, 'responses'),
    }
    expect(findDefect(evidence).cause).toBe('truncated')
    expect(findDeviations(evidence)[0].message).toMatch(/status is "completed"/)
  })

  it('is an error when the response failed', async () => {
    const failed = { type: 'response.failed', response: { error: { message: 'it died' } } }
    await expect(read(sse(failed), 'responses')).rejects.toThrow(/it died/)
  })
})

describe.each(SURFACES)('a request on $api', ({ api }) => {
  const calls = ['a', 'b'].map((id) => ({ id, name: 'get', arguments: `{"id":"${id}"}` }))
  const image = { type: 'image', url: 'data:image/png;base64,AAAA' }
  const request = {
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: [{ type: 'text', text: 'Look.' }, image] },
      { role: 'assistant', content: 'Wait.', reasoning: { text: 'Hm.' }, calls },
      ...calls.map(({ id }) => ({ role: 'tool', callId: id, content: 'done' })),
      { role: 'assistant', content: 'Done.' },
      { role: 'user', content: 'Again.' },
    ],
    tools: [{ name: 'get', description: 'Gets.', parameters: { type: 'object' } }],
    responseFormat: { schema: { type: 'object' } },
    maxTokens: 77,
  }

  it.each(['none', 'required', { name: 'get' }])(
    'loses nothing under the choice %j',
    (toolChoice) => {
      const sent = structuredClone({ ...request, toolChoice, sampling: {} })
      sent.messages[2].reasoning.fields = ['reasoning']
      const body = JSON.parse(JSON.stringify(WIRE_FORMATS[api].encode(sent)))
      expect(decodeRequest(api, body)).toMatchObject({ ...request, toolChoice })
    },
  )
})
