import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitBody } from '../../src/run/split-body.ts'

// Some lengths end a block and some fill one, and a letter may take several bytes.
const message = fc
  .tuple(fc.constantFrom('a', 'é', '😀'), fc.constantFrom(0, 35, 99, 3000, 8162, 8163, 9000))
  .map(([letter, length]) => ({ role: 'user', content: letter.repeat(length) }))

test('nothing of a body is lost when it is cut, and no character is cut in two', () => {
  fc.assert(
    fc.property(fc.array(message, { maxLength: 20 }), (messages) => {
      const body = JSON.stringify({ messages, tools: [] })
      const texts = splitBody(body).map(({ text }) => text.toWellFormed())
      expect(texts.join('')).toBe(body)
    }),
    { seed: 1, numRuns: 60 },
  )
})
