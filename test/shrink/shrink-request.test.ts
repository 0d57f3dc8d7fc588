import { describe, expect, it } from 'vitest'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import { shrinkRequest } from '../../src/shrink/shrink-request.ts'
import { SURFACES } from '../../src/simulator/surfaces/index.ts'
import { decodeRequest } from '../../src/simulator/surfaces/request.ts'

const prose = (about) => `Some words about ${about}, and then some more. `.repeat(20)

const tools = Array.from({ length: 30 }, (_, index) => ({
  name: `tool_${index}`,
  description: prose('a tool'),
  parameters: {
    type: 'object',
    properties: {
      path: { type: 'string', description: prose('a path') },
      ...(index === 17 && { place: { $ref: '#/$defs/Place' } }),
    },
    required: index === 17 ? ['path', 'place'] : ['path'],
    $defs: { Place: { type: 'object', properties: { city: { type: 'string' } } } },
  },
}))

const messages = [
  { role: 'system', content: prose('rules') },
  ...Array.from({ length: 25 }, (_, round) => {
    const ids = ['a', 'b'].map((letter) => `call_${round}_${letter}`)
    return [
      { role: 'user', content: prose('a task') },
      {
        role: 'assistant',
        content: '',
        reasoning: { text: prose('a plan'), fields: ['reasoning'] },
        calls: ids.map((id) => ({ id, name: 'tool_1', arguments: `{"path":"${prose(id)}"}` })),
      },
      ...ids.map((id) => ({
        role: 'tool',
        callId: id,
        content: prose(id) + (id === 'call_9_b' ? 'POISON' : '') + prose(id),
      })),
      { role: 'assistant', content: prose('an answer') },
    ]
  }).flat(),
  { role: 'user', content: prose('the last task') },
]

describe.each(SURFACES)('shrinking a long $api request', ({ api }) => {
  const request = { model: 'm', messages, tools, maxTokens: 9, stream: true, sampling: { seed: 1 } }
  const body = JSON.parse(JSON.stringify(WIRE_FORMATS[api].encode(request)))
  const fails = (candidate) => /POISON.*"\$ref"/.test(JSON.stringify(candidate))

  it('keeps only what the failure needs, and sends only legal bodies', async () => {
    const shrunk = await shrinkRequest({
      body,
      budget: 200,
      async stillFails(candidate) {
        const turns = decodeRequest(api, candidate).messages.filter(({ role }) => role !== 'system')
        expect(turns[0].role).toBe('user')
        expect(turns.at(-1).role).not.toBe('assistant')
        expect(turns.flatMap(({ callId }) => callId ?? [])).toEqual(
          turns.flatMap(({ calls = [] }) => calls.map(({ id }) => id)),
        )
        return fails(candidate)
      },
    })
    const left = decodeRequest(api, shrunk.body)
    expect(left.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
    expect(left.tools).toHaveLength(1)
    expect(left.tools[0].parameters).toMatchObject({ properties: { place: {} }, $defs: {} })
    expect(JSON.stringify(shrunk.body).length).toBeLessThan(600)
    expect(shrunk).toMatchObject({ exhausted: false })
    expect(shrunk.tests).toBeLessThan(90)
  })

  it('stops at its budget with a body that still fails', async () => {
    const shrunk = await shrinkRequest({ body, budget: 5, stillFails: async (each) => fails(each) })
    expect(shrunk).toMatchObject({ tests: 5, exhausted: true })
    expect(fails(shrunk.body)).toBe(true)
  })
})
