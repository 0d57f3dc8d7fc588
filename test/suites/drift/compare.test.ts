import { expect, it } from 'vitest'
import { COMPARISON_RENDERERS } from '../../../reporters/compare/render-comparison.ts'
import { compareRuns } from '../../../src/compare/compare-runs.ts'
import { run } from '../../support/run.ts'

it('ranks targets that share no baseline by how far they are from the reference', async () => {
  const flags = {
    simulator: true,
    suites: ['drift'],
    driftDepths: ['13k'],
    scenarios: ['short', 'depth-13k'],
  }
  const runOf = async (target, fault) => ({ ...(await run({ ...flags, fault })), target })
  const reference = await runOf('bf16')
  const others = [await runOf('fp4', ['kl-deep=0.05']), await runOf('fp8', ['kl=0.002'])]
  const comparison = compareRuns([
    { record: reference },
    ...others.map((record) => ({ record, reference })),
  ])

  const html = String(COMPARISON_RENDERERS.html(comparison))
  expect(html).toMatch(/Closest to bf16 .*: fp8 \(KL 0\.00[12]\d*\), fp4 \(KL 0\.0[456]\d*\)/)
  expect(html).toMatch(/fp4 against bf16: the probabilities moved \(13K;/)
  expect(html).toMatch(/<circle[^>]*><title>fp4 at 13K: 0\.0[456]/)
  expect(html).not.toMatch(/the same on drift/)
  expect(COMPARISON_RENDERERS.csv(comparison)).toMatch(/^fp4,.*,depth,13312,kl,0\.0.*,moved/m)
})
