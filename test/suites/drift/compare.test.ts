import { expect, it } from 'vitest'
import { COMPARISON_RENDERERS } from '../../../reporters/compare/render-comparison.ts'
import { compareRuns } from '../../../src/compare/compare-runs.ts'
import { run } from '../../support/run.ts'

async function runAs(target, fault, scenarios = ['short', 'depth-512']) {
  const flags = { simulator: true, suites: ['drift'], driftDepths: [512, '13k'], scenarios, fault }
  return { ...(await run(flags)), target }
}

it('ranks targets that share no baseline by how far they are from the reference', {
  tags: 'slow',
}, async () => {
  const runOf = (target, fault) => runAs(target, fault, ['short', 'depth-13k'])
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

it('tells one story in its headline, table and chart', async () => {
  const reference = await runAs('good')
  const others = [await runAs('broken', ['kl=6']), await runAs('other', ['other-template'])]
  const comparison = compareRuns([
    { record: reference },
    ...others.map((record) => ({ record, reference })),
  ])
  const markdown = String(COMPARISON_RENDERERS.markdown(comparison))
  const [, kl] = /broken against good: .*KL up to ([\d.]+)\).*a broken kernel/.exec(markdown)
  expect(Number(kl)).toBeGreaterThan(2)
  expect(markdown).toMatch(/other against good: the chat template changed/)
  expect(markdown).toMatch(new RegExp(`drift.*reference.*KL ${kl}.*moved.*other prompts`))
  expect(markdown).not.toMatch(/100\.0|Closest/)
  expect(String(COMPARISON_RENDERERS.html(comparison))).toMatch(/text-anchor="end">10</)
  expect(COMPARISON_RENDERERS.csv(comparison)).not.toMatch(/,same/)
})
