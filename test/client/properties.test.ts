import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { findDefect, findDeviations } from '../../src/client/defects.ts'
import { formatEvent } from '../../src/simulator/http.ts'
import { SURFACES } from '../../src/simulator/surfaces/index.ts'
import { read, sse } from './support.ts'

const SEEDED = { seed: 42, numRuns: 150 }
const REQUEST = {
  model: 'm',
  maxTokens: 999,
  extraBody: { stream_options: { include_usage: true } },
}

const text = fc.string({ unit: 'binary', maxLength: 30 })
const call = fc.record({ name: fc.stringMatching(/^\w{1,9}$/), value: text })
const answers = fc
  .record({ content: text, reasoning: text, calls: fc.array(call, { maxLength: 3 }) })
  .map((said) => ({
    ...said,
    id: '1',
    promptTokens: 50,
    completionTokens: 9,
    cachedTokens: 16,
    calls: said.calls.map(({ name, value }, at) => ({
      id: `call_${at}`,
      name,
      arguments: JSON.stringify({ value }),
    })),
    finishReason: said.calls.length > 0 ? 'tool_calls' : 'stop',
  }))

function split(text, sizes) {
  const bytes = Buffer.from(text)
  const pieces = []
  for (let at = 0; at < bytes.length; at += pieces.at(-1).length) {
    pieces.push(bytes.subarray(at, at + sizes[pieces.length % sizes.length]))
  }
  return pieces
}

/** Puts `value` in the place of one of the nodes of a JSON value. */
function corrupt(json, pick, value) {
  const root = { json: structuredClone(json) }
  const places = []
  const visit = (parent) => {
    for (const [key, child] of Object.entries(parent)) {
      places.push([parent, key])
      if (child && typeof child === 'object') visit(child)
    }
  }
  visit(root)
  const [parent, key] = places[pick % places.length]
  parent[key] = value
  return root.json
}

describe.each(SURFACES)('on $api', ({ api, events, body }) => {
  const streamOf = (answer) => events(answer, REQUEST).map(formatEvent).join('')

  /** Whatever comes gives a reply that can be graded, or an error with a cause. */
  async function survives(bytes) {
    const reply = await read([bytes], api).catch((error) => {
      expect(error.name).toBe('InfraError')
    })
    if (!reply) return
    const texts = [
      reply.content,
      ...reply.calls.flatMap(({ extra, ...call }) => Object.values(call)),
    ]
    expect(texts.filter((text) => typeof text !== 'string')).toEqual([])
    const evidence = { reply, request: { ...REQUEST, tools: [{ name: 'a' }] } }
    findDefect(evidence)
    findDeviations(evidence)
  }

  it('any split of the bytes gives the reply that was sent, as does the whole body', async () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 12 })
    const property = fc.asyncProperty(answers, sizes, fc.boolean(), async (answer, sizes, crlf) => {
      const { content, reasoning, calls, finishReason } = answer
      const stream = streamOf(answer).replaceAll('\n', crlf ? '\r\n' : '\n')
      const reply = await read(split(stream, sizes), api)
      expect(reply).toMatchObject({ content, calls, finishReason, deviations: [] })
      expect(reply.reasoning?.text ?? '').toBe(reasoning)
      expect(reply.usage).toEqual({ promptTokens: 50, completionTokens: 9, cachedTokens: 16 })
      expect(await read(split(JSON.stringify(body(answer, REQUEST)), sizes), api)).toEqual(reply)
    })
    const emoji = { ...fc.sample(answers, { seed: 1, numRuns: 1 })[0], content: '東京🎉' }
    await fc.assert(property, { ...SEEDED, numRuns: 60, examples: [[emoji, [1], true]] })
  })

  it('no shuffled, thinned or corrupted stream crashes the reader', async () => {
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.jsonValue({ maxDepth: 2 })), {
      maxLength: 6,
    })
    const property = fc.asyncProperty(answers, edits, async (answer, edits) => {
      const data = events(answer, REQUEST).map((event) => event.data)
      let whole = body(answer, REQUEST)
      for (const [at, pick, value] of edits) {
        const [event] = data.splice(at % data.length, 1)
        const place = pick % 3 === 0 ? pick : at
        data.splice(place % (data.length + 1), 0, corrupt(event, pick, value))
        whole = corrupt(whole, pick, value)
      }
      await survives(sse(...data))
      await survives(JSON.stringify(whole))
    })
    await fc.assert(property, SEEDED)
  })

  it('no stream that is cut off or ends in random bytes crashes the reader', async () => {
    const property = fc.asyncProperty(answers, fc.nat(), fc.uint8Array(), (answer, cut, noise) => {
      const bytes = Buffer.from(streamOf(answer))
      return survives(Buffer.concat([bytes.subarray(0, cut % bytes.length), noise]))
    })
    await fc.assert(property, SEEDED)
  })
})
