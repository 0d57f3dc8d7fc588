import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, describe, expect, it } from 'vitest'
import { exitCodeOf } from '../../../src/run/exit-code.ts'
import { rerunOfResult } from '../../../src/run/rerun-command.ts'
import { sum } from '../../../src/stats/summary.ts'
import { run } from '../../support/run.ts'
import { simulator } from '../../support/servers.ts'

const folder = mkdtempSync(join(tmpdir(), 'drift-'))
afterAll(() => rmSync(folder, { recursive: true }))
const drift = (flags) => run({ simulator: true, suites: ['drift'], noWarmup: true, ...flags })
const failed = (record) => record.cases.filter((c) => c.outcome === 'fail').map((c) => c.scenario)
const caseOf = (record, scenario) => record.cases.find((c) => c.scenario === scenario)

function expectWithinBudget({ spent }, uncached, generated) {
  expect(spent.uncachedTokens).toBeLessThan(uncached)
  expect(spent.generatedTokens).toBeLessThan(generated)
}

describe('against a baseline', { tags: 'slow' }, () => {
  const baseline = join(folder, 'default.json')

  it('records a small one within the budget, whatever the trials', async () => {
    const record = await drift({ baseline, update: true, trials: 3, fault: ['kl-noise=0.002'] })
    expect(record.cases.map(({ outcome }) => outcome)).toEqual(Array(8).fill('pass'))
    expectWithinBudget(record, 70_000, 1300)
    expect(statSync(baseline).size).toBeLessThan(300_000)
    expect(caseOf(record, 'depth-32k').promptTokens).toBeGreaterThan(31_000)
  })

  it('passes another kernel, and draws few prompts for it', async () => {
    const record = await drift({ baseline, fault: ['kl=0.003'] })
    expect(record.gate.verdict).toBe('pass')
    expect(caseOf(record, 'depth-16k').metrics).toMatchObject({ prompts: 8 })
    expect(caseOf(record, 'depth-16k').metrics.kl).toBeGreaterThan(0.002)
    // All but the batch's 40 tokens are generated alone.
    expectWithinBudget(record, 60_000, 500 + 40)
  })

  it('says where damage starts and how large it is, with no reruns', async () => {
    const record = await drift({ baseline, fault: ['kl-deep=0.04'], repeatAndIsolate: true })
    expect(record.isolation.caseRuns).toBe(0)
    expect(record.gate.regressions).toEqual(['drift/depth-16k#1'])
    expect(caseOf(record, 'depth-32k').untried).toBe(true)
    expect(record.reruns ?? []).toEqual([])
    expect(rerunOfResult(record, caseOf(record, 'depth-16k'))).toMatch(/--baseline .* --cases/)
    expect(caseOf(record, 'depth-16k').message).toMatch(
      /^at 16K tokens .* \d+× more than noise, about as much as a 4-bit KV cache .* up to 8K tokens are unchanged.*--suites ruler/s,
    )
  })
})

it('ends its prefixes where large cache blocks do, and proves a hit on one', {
  tags: 'slow',
}, async () => {
  const { baseUrl } = await simulator({ cacheBlockSize: 4176 })
  const flags = { baseUrl, suites: ['drift'], baseline: join(folder, 'blocks.json'), update: true }
  const record = await run(flags)
  expect(record.cases.map(({ outcome }) => outcome)).toEqual(Array(8).fill('pass'))
  expectWithinBudget(record, 100_000, 1100)
  expect(caseOf(record, 'cache').totals.cachedTokens).toBe(4 * 4176)
})

it('gates a baseline of the first release', async () => {
  const baseline = join(folder, 'first.json')
  copyFileSync(new URL('../../fixtures/format-1/drift-baseline.json', import.meta.url), baseline)
  const flags = { baseline, scenarios: ['depth-2k'] }
  expect(exitCodeOf(await drift(flags))).toBe(0)
  expect(exitCodeOf(await drift({ ...flags, fault: ['kl'] }))).toBe(1)
})

describe('on short prompts', () => {
  const record = async (name, fault) => {
    const flags = { baseline: join(folder, name), scenarios: ['short'] }
    return [flags, await drift({ ...flags, update: true, fault })]
  }

  it('takes the limit that is set', async () => {
    const [flags] = await record('limit.json')
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl=0.03'] }))).toBe(1)
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl=0.03'], driftLimit: 0.1 }))).toBe(0)
  })

  it("allows for a noisy server's own noise, and says what that hides", async () => {
    const [flags] = await record('noisy.json', ['kl-noise=0.03'])
    const again = await drift({ ...flags, fault: ['kl-noise=0.030'] })
    expect(again.gate.verdict).toBe('pass')
    expect(again.cases[0].warnings.join()).toMatch(/differs from itself/)
    expect(failed(await drift({ ...flags, fault: ['kl=0.3'] }))).toEqual(['short'])
  })

  it('excuses noise that the baseline did not have, up to that of a working server', async () => {
    const [flags] = await record('quiet.json')
    const noisy = await drift({ ...flags, fault: ['kl-noise=0.03'] })
    expect(exitCodeOf(noisy)).toBe(0)
    expect(noisy.cases[0].warnings.join()).toMatch(/differs from itself/)
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl-noise=0.3'] }))).toBe(1)
  })

  it('passes the recorded server while it is busy, and still fails a damaged one', {
    tags: 'slow',
  }, async () => {
    const [flags] = await record('idle.json', ['kl-batched=0.015'])
    async function whileBusy(...faults) {
      const { baseUrl } = await simulator({ faults: ['kl-batched=0.015', ...faults] })
      const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hi' }], max_tokens: 1 })
      let isBusy = true
      const others = [1, 2, 3].map(async () => {
        while (isBusy)
          await (await fetch(`${baseUrl}/chat/completions`, { method: 'POST', body })).text()
      })
      const result = await run({ ...flags, baseUrl, suites: ['drift'] })
      isBusy = false
      await Promise.all(others)
      return result
    }
    const sound = await whileBusy()
    expect(sound.cases[0].metrics.kl).toBeGreaterThan(0.01)
    expect(exitCodeOf(sound)).toBe(0)
    expect(exitCodeOf(await whileBusy('kl=0.06'))).toBe(1)
  })

  it('tells another template from other numerics', async () => {
    const [flags] = await record('template.json')
    const [result] = (await drift({ ...flags, fault: ['other-template'] })).cases
    expect(result.cause).toBe('changed-prompt')
    expect(result.message).toMatch(/template changed: every prompt is 7 tokens longer/)
  })

  it('uses first tokens when the others are zero', async () => {
    const [flags] = await record('zero.json')
    const sound = await drift({ ...flags, fault: ['zero-logprobs'] })
    expect(sound.cases[0]).toMatchObject({ outcome: 'pass', metrics: { positions: 24 } })
    expect(sound.cases[0].warnings.join()).toMatch(/only first tokens/)
    expect(failed(await drift({ ...flags, fault: ['kl=0.05', 'zero-logprobs'] }))).toEqual([
      'short',
    ])
  })

  it('never passes a server that has lost its logprobs', async () => {
    const [flags] = await record('lost.json')
    expect(exitCodeOf(await drift({ ...flags, fault: ['no-logprobs'] }))).not.toBe(0)
  })

  it('makes no baseline of NaN', async () => {
    const [, { update }] = await record('nan.json', ['nan-logprobs'])
    expect(update.refusal).toMatch(/could not be measured/)
  })

  it('refuses probabilities that were edited into another shape', async () => {
    const [flags] = await record('edited.json')
    const text = readFileSync(flags.baseline, 'utf8')
    writeFileSync(flags.baseline, text.replaceAll('"exchanges"', '"other"'))
    expect((await drift(flags)).cases[0].message).toMatch(/cannot be read.*--update/)
  })
})

describe('against itself', () => {
  const scenarios = ['cache', 'batch', 'decode']

  it.each([
    ['kl-cached', ['cache']],
    ['kl-decoded', ['decode']],
    ['kl-noise=0.03', []],
  ])('finds %s in %j', async (fault, expected) => {
    const record = await drift({ scenarios, fault: [fault] })
    expect(failed(record)).toEqual(expected)
    expect(record.cases.filter(({ score }) => score === null)).toEqual([])
  })

  it("finds damage in a batch whatever the width, and passes a working GPU's", async () => {
    const flags = { scenarios: ['batch'], parallel: 1 }
    expect(failed(await drift({ ...flags, fault: ['kl-batched'] }))).toEqual(['batch'])
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl-batched=0.015'] }))).toBe(0)
  })

  it('excuses a known failure only at its own size', async () => {
    const flags = { baseline: join(folder, 'known.json'), scenarios: ['cache'] }
    const known = await drift({ ...flags, update: true, fault: ['kl-cached=0.04'] })
    expect(failed(known)).toEqual(['cache'])
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl-cached=0.05'] }))).toBe(0)
    expect(exitCodeOf(await drift({ ...flags, fault: ['kl-cached=1.39'] }))).toBe(1)
  })
})

it.each(['nan-logprobs', 'flat-logprobs'])('fails %s before any long prompt', async (fault) => {
  const { cases } = await drift({ fault: [fault] })
  expect(new Set(cases.map(({ cause }) => cause))).toEqual(new Set(['degenerate-output']))
  expect(sum(cases.map(({ totals }) => totals.requests))).toBe(0)
})

it('skips a server without logprobs, and does not exit 0', async () => {
  const record = await drift({ fault: ['no-logprobs'] })
  expect(record.cases[0]).toMatchObject({ outcome: 'skipped', message: /gave no logprobs/ })
  expect(exitCodeOf(record)).toBe(3)
})

it('fits its depths to the window, and says what it left out', async () => {
  const scenarios = ['depth-8k', 'depth-16k']
  const [fitted, left] = (await drift({ scenarios, contextSize: 7000 })).cases
  expect(fitted).toMatchObject({ outcome: 'pass', probabilities: { depth: 7000 } })
  expect(left.message).toBe('prompts of 16,384 tokens were left out: the window is 7,000.')
})
