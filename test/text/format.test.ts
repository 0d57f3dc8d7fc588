import fc from 'fast-check'
import { expect, it } from 'vitest'
import { formatCount } from '../../src/text/format.ts'

it('writes a count as American English does', () => {
  const counts = fc.oneof(fc.maxSafeInteger(), fc.constantFrom(Infinity, -Infinity, Number.NaN))
  fc.assert(
    fc.property(counts, (count) => formatCount(count) === count.toLocaleString('en-US')),
    { seed: 1 },
  )
  expect([999.5, -0.2].map(formatCount)).toEqual(['1,000', '0'])
})
