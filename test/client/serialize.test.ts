import fc from 'fast-check'
import { expect, it } from 'vitest'
import { encodeChatPrompt } from '../../src/client/chat/encode.ts'
import { serializeBody } from '../../src/client/serialize.ts'
import { digest } from '../../src/digest.ts'
import { createFiller } from '../../src/pressure/filler.ts'
import { json, serve } from '../support/servers.ts'
import { clientFor } from './support.ts'

it('gives the JSON of each body, whatever it shares with earlier ones', () => {
  const history = Array.from({ length: 400 }, (_, at) => ({
    role: 'user',
    content: `é"${at}`,
    filler: true,
  }))
  const edits = fc.tuple(fc.nat(400), fc.nat(400), fc.string(), fc.constantFrom({}, { model: 'm' }))
  fc.assert(
    fc.property(edits, ([length, changed, content, rest]) => {
      const messages = history
        .slice(0, length)
        .map((old, at) => (at === changed ? { ...old, content } : old))
      const body = serializeBody({ ...rest, ...encodeChatPrompt({ messages }) })
      expect(JSON.parse(body.toString())).toEqual({
        ...rest,
        messages: messages.map(({ role, content }) => ({ role, content })),
      })
    }),
    { seed: 1, numRuns: 60 },
  )
})

it('sends each long prompt as it was written, one after another and at once', async () => {
  const { baseUrl } = await serve(async (request, response) => {
    const message = { role: 'assistant', content: digest(request.body) }
    json(response, { choices: [{ index: 0, message, finish_reason: 'stop' }] })
  })
  const client = clientFor(baseUrl)
  const filler = createFiller(1)
  async function ask(exchanges, content) {
    let written
    const messages = [...filler.messages(exchanges), { role: 'user', content }]
    const onRequest = ({ body }) => {
      written = JSON.parse(body)
    }
    const { reply } = await client.send({ messages, stream: false }, { onRequest })
    expect(reply.content).toBe(digest(written))
  }
  const asks = [200, 200, 900, 200, 200, 900].map((size, at) => [
    size,
    'é'.repeat(90 * (at % 4) + 1),
  ])
  for (const each of asks) await ask(...each)
  await Promise.all(asks.map((each) => ask(...each)))
})
