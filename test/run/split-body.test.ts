import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createBodySplitter } from '../../src/run/split-body.ts'

// Some lengths end a block and some fill one, and a letter may take several bytes.
const message = fc
  .tuple(fc.constantFrom('a', 'é', '😀'), fc.constantFrom(0, 35, 99, 3000, 8162, 8163, 9000))
  .map(([letter, length]) => ({ role: 'user', content: letter.repeat(length) }))
const edit = fc.tuple(fc.nat(12), fc.array(message, { maxLength: 8 }))

test('a body is cut the same way whatever came before it, and nothing of it is lost', () => {
  fc.assert(
    fc.property(fc.array(edit, { minLength: 2, maxLength: 5 }), (edits) => {
      const split = createBodySplitter(32_768)
      let messages = []
      for (const [kept, added] of edits) {
        messages = [...messages.slice(0, kept), ...added]
        const body = JSON.stringify({ messages, tools: [] })
        const parts = split(Buffer.from(body))
        const texts = parts.map(({ start, end }) => Buffer.from(body).toString('utf8', start, end))
        expect(texts.join('')).toBe(body)
        expect(parts).toEqual(createBodySplitter(32_768)(Buffer.from(body)))
      }
    }),
    { seed: 1, numRuns: 60 },
  )
})
