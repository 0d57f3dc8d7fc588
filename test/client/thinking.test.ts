import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, proxy, serve, simulator } from '../support/servers.ts'
import { calls, chunk, clientFor, HELLO, open, sse } from './support.ts'

/** Sends a question, and then its reply back. Gives the first exchange and what went back. */
async function roundTrip(events, { flags, request = HELLO } = {}) {
  const { baseUrl, requests } = await serve((_, response) => response.end(sse(...events)))
  const client = clientFor(baseUrl, flags)
  const exchange = await client.send(request)
  await client.send({ messages: [...request.messages, { role: 'assistant', ...exchange.reply }] })
  return { ...exchange, echoed: requests[1].body.messages.at(-1) }
}
const saying = (content) => [chunk({ content }, 'stop')]

describe('thinking that is left in the content', () => {
  it.each([
    ['<think>Hm.</think>\n\nBananas.', 'Bananas.'],
    ['Hm.\n</think>\n\nBananas.', 'Bananas.'],
    ['\n<think>Hm. It never ends', ''],
    ['Bananas.<think>Hm.</think>', 'Bananas.'],
    ['<think>Hm.</think>No.</think>Bananas.', 'Bananas.'],
    ['<seed:think>Hm.</seed:think>Bananas.', 'Bananas.'],
    ['<thought>Hm.</thought>Bananas.', 'Bananas.'],
    ['[THINK]Hm.[/THINK]Bananas.', 'Bananas.'],
    ['◁think▷Hm.◁/think▷Bananas.', 'Bananas.'],
    ['<|channel>thought\nHm.<channel|>Bananas.', 'Bananas.'],
    [
      '<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Bananas.',
      'Bananas.',
    ],
  ])('is not the answer in %j, and goes back as it came', async (content, answer) => {
    const { reply, warnings, echoed } = await roundTrip(saying(content))
    expect(reply).toMatchObject({
      content: answer,
      reasoning: { text: expect.stringContaining('Hm.') },
    })
    expect(warnings).toEqual([expect.stringContaining('--reasoning-parser')])
    expect(echoed).toEqual({ role: 'assistant', content })
  })

  it.each([
    ['It ends with `</think>`.', 'Hello.'],
    ['a</think>b', 'Copy this: a</think>b'],
    ['\n\nNo reasoning came before this.', 'Hello.'],
  ])('is not found in %j', async (content, asked) => {
    const request = { messages: [{ role: 'user', content: asked }] }
    expect(await roundTrip(saying(content), { request })).toMatchObject({
      reply: { content },
      warnings: [],
    })
  })

  it('earns no score, and stays whole in the transcript', async () => {
    const upstream = await simulator()
    const { baseUrl } = await proxy(upstream, async (request, response) => {
      if (!isCompletion(request)) return false
      const body = JSON.stringify({ ...request.body, stream: false })
      const whole = await (
        await fetch(`${upstream.baseUrl}/chat/completions`, { method: 'POST', body })
      ).json()
      const { message } = whole.choices[0]
      if (message.content) message.content = `<think>${message.content}</think>\n\nBananas.`
      return response.end(JSON.stringify(whole))
    })
    const record = await run({ baseUrl, scenarios: 'TC-10' })
    expect(outcomesOf(record)).toEqual(['wrong-behaviour'])
    expect(record.cases[0].deviations).toEqual(['reasoning-in-content'])
    expect(record.cases[0].warnings).toEqual([expect.stringContaining('reasoning parser')])
    const folder = join(record.folder, 'transcripts')
    const { entries } = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8'))
    expect(entries.at(-1).content).toMatch(/^<think>.*<\/think>\n\nBananas\.$/s)
    expect(entries.at(-1).reasoning).toBeUndefined()
  })
})

describe('reasoning that comes apart', () => {
  const reasoned = [chunk({ reasoning: 'Hm.' }), ...saying('\n\nXy7 text')]

  it("takes the template's white space with it", async () => {
    const { reply, warnings, echoed } = await roundTrip(reasoned)
    expect([reply.content, warnings]).toEqual(['Xy7 text', []])
    expect(echoed).toEqual({ role: 'assistant', content: '\n\nXy7 text', reasoning: 'Hm.' })
  })

  it('gets a warning under --no-think', async () => {
    const { warnings } = await roundTrip(reasoned, { flags: { noThink: true } })
    expect(warnings).toEqual([expect.stringContaining('still reasoned under --no-think')])
  })

  it("is read from Mistral's parts, and goes back in them", async () => {
    const thinking = { type: 'thinking', thinking: [{ type: 'text', text: 'x' }] }
    const { reply, echoed } = await roundTrip([chunk({ content: [thinking] }), ...saying('y')])
    expect(reply).toMatchObject({ content: 'y', reasoning: { text: 'x' }, deviations: [] })
    expect(echoed.content).toEqual([thinking, { type: 'text', text: 'y' }])
  })

  it("goes back as OpenRouter's blocks, and as a signature on the message", async () => {
    const extra_content = { google: { thought_signature: 'abc' } }
    const block = { type: 'reasoning.text', index: 0 }
    const sealed = { type: 'reasoning.encrypted', index: 0, data: 'xyz' }
    const pieces = [{ ...block, text: 'H' }, { ...block, text: 'm.', signature: 's' }, sealed]
    const events = pieces.map((piece) => chunk({ reasoning_details: [piece] }))
    expect((await roundTrip([...events, chunk({ extra_content }), ...saying('y')])).echoed).toEqual(
      {
        role: 'assistant',
        content: 'y',
        extra_content,
        reasoning_details: [{ ...block, text: 'Hm.', signature: 's' }, sealed],
      },
    )
  })

  it("goes back as Gemini's signature on a call", async () => {
    const extra_content = { google: { thought_signature: 'abc' } }
    const events = [calls({ ...open(0, 'a', 'get', '{}'), extra_content }), chunk({}, 'tool_calls')]
    expect((await roundTrip(events)).echoed.tool_calls).toEqual([
      { id: 'a', type: 'function', function: { name: 'get', arguments: '{}' }, extra_content },
    ])
  })
})
