import { describe, expect, it } from 'vitest'
import { calls, chunk, fragment, kindsOf, open, read, sse } from './support.ts'

const ARGS = '{"city":"Zürich"}'
const [HEAD, TAIL] = [ARGS.slice(0, 6), ARGS.slice(6)]
const CALL = { id: 'a', name: 'get', arguments: ARGS }
const END = chunk({}, 'tool_calls')
const opening = calls(open(0, 'a', 'get', HEAD))
const plain = sse(opening, calls(fragment(0, TAIL)), END)
const continued = (id, name) =>
  sse(opening, calls({ index: 0, id, type: 'function', function: { name, arguments: TAIL } }), END)

describe('a legal stream', () => {
  it.each([
    ['null ids and names on continuations', continued(null, null)],
    ['empty ids and names on continuations', continued('', '')],
    ['a whole call in one delta', sse(calls(open(0, 'a', 'get', ARGS)), END)],
    [
      'two entries for one index in a delta',
      sse(calls(open(0, 'a', 'get'), fragment(0, ARGS)), END),
    ],
    [
      'a fragment on the finish chunk',
      sse(opening, chunk({ tool_calls: [fragment(0, TAIL)] }, 'tool_calls')),
    ],
    [
      'a name in pieces, with no arguments key',
      sse(
        calls({ index: 0, id: 'a', type: 'function', function: { name: 'g' } }),
        calls({ index: 0, function: { name: 'et', arguments: ARGS } }),
        END,
      ),
    ],
    ['null and empty call lists', sse(chunk({ tool_calls: null }), calls()) + plain],
    ['comment pings', plain.replaceAll('data:', ':\n\ndata:')],
    ['CRLF line ends', plain.replaceAll('\n', '\r\n')],
    ['no space after the field name', plain.replaceAll('data: ', 'data:')],
    ['a byte order mark', `\uFEFF${plain}`],
    ['no blank line at its end', plain.trimEnd()],
    ['escapes', plain.replace('ü', '\\u00fc')],
    ['rubbish after [DONE]', `${plain}data: [DONE]\n\ndata: {\n\n`],
  ])('may have %s', async (_, body) => {
    expect(await read(body)).toMatchObject({ calls: [CALL], deviations: [] })
  })

  it('may interleave two calls', async () => {
    const body = sse(opening, calls(open(1, 'b', 'put', '{}')), calls(fragment(0, TAIL)), END)
    expect((await read(body)).calls).toEqual([CALL, { id: 'b', name: 'put', arguments: '{}' }])
  })

  it('may send reasoning under both names, which is read once', async () => {
    const both = chunk({ reasoning: 'Hm.', reasoning_content: 'Hm.' })
    expect((await read(sse(both) + plain)).reasoning.text).toBe('Hm.')
  })

  it('gives the last usage and never a sum, and leaves the unknown null', async () => {
    const usage = (completion_tokens) => ({
      choices: [],
      usage: { prompt_tokens: 9, completion_tokens },
    })
    expect((await read(sse(usage(1)) + plain + sse(usage(7)))).usage).toEqual({
      promptTokens: 9,
      completionTokens: 7,
      cachedTokens: null,
    })
  })
})

describe('a stream that breaks the contract', () => {
  const whole = open(0, 'a', 'get', ARGS)

  it.each([
    ['shared-index', [whole, open(0, 'b', 'get', ARGS)], 2],
    ['duplicate-id', [whole, open(1, 'a', 'get', ARGS)], 2],
    ['index-gap', [{ ...whole, index: 1 }], 1],
    ['missing-index', [{ ...whole, index: undefined }], 1],
    ['missing-id', [{ ...whole, id: '' }], 1],
    ['missing-type', [{ ...whole, type: undefined }], 1],
    ['repeated-metadata', [open(0, 'a', 'get', HEAD), open(0, 'a', 'get', TAIL)], 1],
    ['wrong-type', [{ ...whole, type: 'tool' }], 1],
    ['changing-id', [open(0, 'a', 'get', HEAD), { ...fragment(0, TAIL), id: 'b' }], 1],
    ['object-arguments', [open(0, 'a', 'get', JSON.parse(ARGS))], 1],
  ])('is still read, with the deviation %s', async (kind, entries, count) => {
    const reply = await read(sse(...entries.map((entry) => calls(entry)), END))
    expect(kindsOf(reply)).toEqual([kind])
    expect(reply.calls).toEqual(Array(count).fill({ ...CALL, id: expect.stringMatching(/./) }))
  })

  it.each([
    [['blank-arguments'], [calls(open(0, 'a', 'now')), END]],
    [[], [calls(open(0, 'a', 'now')), chunk({}, 'length')]],
    [
      ['changing-id', 'repeated-metadata'],
      [opening, calls(open(0, 'b', 'get', TAIL)), END],
    ],
    [['after-finish'], [opening, END, calls(fragment(0, TAIL))]],
    [['after-finish'], [calls(whole), END, chunk({}, 'stop')]],
    [[], [calls(whole), END, END]],
    [['reasoning-mismatch'], [chunk({ reasoning: 'a', reasoning_content: 'b' }, 'stop')]],
    [['wrong-type'], [chunk({ content: 7 }, 'stop')]],
    [['wrong-type'], [chunk({ tool_calls: whole }, 'stop')]],
    [['choice-index'], [{ choices: [{ index: 1, delta: {}, finish_reason: 'stop' }] }]],
  ])('has the deviations %j', async (kinds, events) => {
    expect(kindsOf(await read(sse(...events)))).toEqual(kinds)
  })

  it.each([
    ['no finish reason', sse(opening, '[DONE]'), /no finish reason/],
    ['an aborted reply', sse(chunk({ content: 'a' }, 'abort')), /gave the reply up/],
    ['a filtered reply', sse(chunk({}, 'content_filter')), /gave the reply up/],
    ['an error event', sse(opening, { error: { message: 'CUDA died' } }, '[DONE]'), /CUDA died/],
    ['half an event', plain.slice(0, 40), /not JSON/],
    ['an empty body', '', /empty body/],
  ])('is an error when it has %s', async (_, body, message) => {
    await expect(read(body)).rejects.toMatchObject({
      code: 'broken-stream',
      message: expect.stringMatching(message),
    })
  })
})

describe('a whole message inside a stream', () => {
  const whole = { choices: [{ message: { content: 'Hi.' }, finish_reason: 'stop' }] }

  it('is read, with a deviation, when no delta came', async () => {
    const reply = await read(sse(whole))
    expect([reply.content, kindsOf(reply)]).toEqual(['Hi.', ['whole-message']])
  })

  it('is not added to the deltas that it repeats', async () => {
    const reply = await read(sse(chunk({ content: 'Hi.' }), whole))
    expect([reply.content, kindsOf(reply)]).toEqual(['Hi.', []])
  })
})
