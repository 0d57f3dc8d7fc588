import fc from 'fast-check'
import { expect, it } from 'vitest'
import { encodeChatPrompt } from '../../src/client/chat/encode.ts'
import { serializeBody } from '../../src/client/serialize.ts'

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
