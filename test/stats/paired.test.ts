import { describe, expect, it } from 'vitest'
import { pairedDifference } from '../../src/stats/paired.ts'
import { studentCdf, studentQuantile } from '../../src/stats/student-t.ts'

const pairsOf = (changes: number[], clusterOf = (index: number) => index) =>
  changes.map((change, index) => ({
    baseline: 0,
    candidate: change,
    cluster: String(clusterOf(index)),
  }))

describe("Student's t", () => {
  it.each([
    [0.975, 1, 12.7062],
    [0.975, 2, 4.3027],
    [0.975, 5, 2.5706],
    [0.95, 10, 1.8125],
    [0.995, 30, 2.75],
    [0.975, 10_000, 1.9602],
    [0.025, 9, -2.2622],
  ])('has the tabled quantile at %f with %i degrees of freedom', (probability, degrees, t) => {
    expect(studentQuantile(probability, degrees)).toBeCloseTo(t, 4)
    expect(studentCdf(t, degrees)).toBeCloseTo(probability, 5)
  })
})

describe('a paired difference', () => {
  // Student's own example: the sleep data of Cushny and Peebles.
  const sleep = [1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4]

  it('is the paired t-test when every pair is its own cluster', () => {
    const result = pairedDifference(pairsOf(sleep))
    expect(result?.difference).toBeCloseTo(1.58, 9)
    expect(result?.interval?.[0]).toBeCloseTo(0.7001142, 6)
    expect(result?.interval?.[1]).toBeCloseTo(2.4598858, 6)
  })

  it('gains no certainty from copies of a question within its cluster', () => {
    const copies = pairsOf([...sleep, ...sleep, ...sleep], (index) => index % sleep.length)
    expect(pairedDifference(copies)?.interval?.[1]).toBeCloseTo(2.4598858, 6)
  })

  it('has no interval from one cluster, and no value from no pairs', () => {
    expect(pairedDifference(pairsOf([1, 0], () => 0))).toMatchObject({ interval: null })
    expect(pairedDifference([])).toBeNull()
  })

  it('does not claim to see every drop when no score moved', () => {
    const flips = (count: number) =>
      pairedDifference(pairsOf(Array.from({ length: 30 }, (_, index) => (index < count ? -1 : 0))))
    expect(flips(0)).toMatchObject({ detectable: 4 / 30 })
    expect(flips(3)?.interval?.[1]).toBeGreaterThan(0)
    expect(flips(4)?.interval?.[1]).toBeLessThan(0)
  })
})
