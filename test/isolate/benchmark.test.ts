import { expect, it } from 'vitest'
import { benchmark } from './planted-faults.ts'

it('meets its targets on a slice of the planted faults', async () => {
  const result = await benchmark(20, 20)
  expect(result.planted).toHaveLength(160)
  expect(result.rightShare).toBeGreaterThanOrEqual(0.95)
  expect(result.blamedShare).toBeLessThanOrEqual(0.02)
  expect(result.medianCaseRuns).toBeLessThanOrEqual(40)
  expect(result.medianReplays).toBeLessThanOrEqual(12)
})
