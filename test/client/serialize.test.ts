import fc from 'fast-check'
import { expect, it } from 'vitest'
import { serializeBody } from '../../src/client/serialize.ts'

it('gives the JSON of each body, whatever it shares with earlier ones', () => {
  const history = Array.from({ length: 400 }, (_, at) => ({ role: 'user', content: `é"${at}` }))
  const edits = fc.tuple(fc.nat(400), fc.nat(400), fc.string(), fc.constantFrom({}, { model: 'm' }))
  fc.assert(
    fc.property(edits, ([length, changed, content, rest]) => {
      const messages = history
        .slice(0, length)
        .map((old, at) => (at === changed ? { content } : old))
      expect(JSON.parse(serializeBody({ ...rest, messages }).toString())).toEqual({
        ...rest,
        messages,
      })
    }),
    { seed: 1, numRuns: 60 },
  )
})
