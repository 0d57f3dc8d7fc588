import { describe, expect, it } from 'vitest'
import { createRandom } from '../../../src/random.ts'
import { findDamageByCache, findDamageByTraffic } from '../../../suites/stability/compare-cache.ts'

const RUNS = 2000

/** The share of runs with a finding, when replies fail at random at these rates. */
async function findingRate({ cold, warm, afterTraffic }) {
  const random = createRandom('findings', cold, warm, afterTraffic)
  const probes = Array.from({ length: 6 }, (_, code) => ({ code }))
  const observe = (probe, rate) => ({
    probe,
    defect: random.float() < rate ? { cause: 'wrong-behaviour', message: 'wrong' } : undefined,
  })
  const used = new WeakSet()
  const prefix = {
    leaveRepro() {},
    async ask(probe, cache) {
      if (cache === 'cold' || used.has(cache)) return observe(probe, cache === 'cold' ? cold : warm)
      used.add(cache)
      return observe(probe, cold)
    },
  }
  let findings = 0
  for (let run = 0; run < RUNS; run++) {
    const round = (rate) => [...probes, ...probes].map((probe) => observe(probe, rate))
    const [before, after] = [round(warm), round(afterTraffic)]
    const finding =
      (await findDamageByTraffic(prefix, before, after)) ??
      (await findDamageByCache(prefix, observe(probes[0], cold), before))
    if (finding) findings++
  }
  return findings / RUNS
}

describe('the comparison of cold and warm probes', () => {
  it.each([0.1, 0.3, 0.5, 0.7])(
    'blames the server in under 1 run in 100 when the model fails %d of its probes anyway',
    async (rate) => {
      const found = await findingRate({ cold: rate, warm: rate, afterTraffic: rate })
      expect(found).toBeLessThan(0.01)
    },
  )

  it.each([
    [{ cold: 0, warm: 1, afterTraffic: 1 }, 1],
    [{ cold: 0, warm: 0, afterTraffic: 1 }, 1],
    [{ cold: 0.05, warm: 0.9, afterTraffic: 0.9 }, 0.85],
    [{ cold: 0, warm: 0.5, afterTraffic: 0.5 }, 0.5],
    [{ cold: 0, warm: 0, afterTraffic: 0.5 }, 0.5],
  ])('finds failures at the rates %j in at least %d of runs', async (rates, least) => {
    const found = await findingRate(rates)
    expect(found).toBeGreaterThanOrEqual(least)
  })
})
