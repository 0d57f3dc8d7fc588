import { describe, expect, it } from 'vitest'
import { renderReport } from '../../reporters/terminal/report.ts'
import { createRandom } from '../../src/random.ts'
import { summariseTrials } from '../../src/run/summarise-trials.ts'
import { passAtK, passHatK } from '../../src/stats/pass-at-k.ts'
import { run } from '../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

const OUTCOMES = { P: 'pass', H: 'partial', F: 'fail', E: 'error', S: 'skipped' }
const SCORES = { P: 1, H: 0.5, F: 0 }

/** One text a case and one letter a trial. */
const resultsOf = (cases, suite = 'tool-calls') =>
  cases.flatMap((letters, index) =>
    [...letters].map((letter, at) => ({
      id: `${suite}/c${index}#${at + 1}`,
      suite,
      trial: at + 1,
      outcome: OUTCOMES[letter],
      score: SCORES[letter] ?? null,
    })),
  )

describe('trial statistics', () => {
  it('estimates pass@k and pass^k without bias', () => {
    const [rate, trials] = [0.3, 6]
    const expected = (estimate) =>
      Array.from({ length: 2 ** trials }, (_, bits) => {
        const passed = bits.toString(2).replaceAll('0', '').length
        return rate ** passed * (1 - rate) ** (trials - passed) * estimate(passed, trials, 3)
      }).reduce((a, b) => a + b)
    expect(expected(passAtK)).toBeCloseTo(1 - 0.7 ** 3, 12)
    expect(expected(passHatK)).toBeCloseTo(0.3 ** 3, 12)
    expect(passHatK(999, 1000, 500)).toBeCloseTo(0.5, 12)
  })

  it('leaves errors and skips out, and does not call them flaky', () => {
    const { suites, flaky } = summariseTrials(resultsOf(['PPE', 'PFH', 'EES']))
    expect(suites).toMatchObject([{ cases: 2, mean: 75 }])
    expect(suites[0].byK).toEqual([
      { k: 1, cases: 2, passAtK: 0.6667, passHatK: 0.6667 },
      { k: 2, cases: 2, passAtK: 0.8333, passHatK: 0.5 },
      { k: 3, cases: 1, passAtK: 1, passHatK: 0 },
    ])
    expect(flaky).toEqual([
      { case: 'tool-calls/c1', passed: 1, scored: 3, outcomes: ['pass', 'fail', 'partial'] },
    ])
  })

  it('keeps suites apart, and gives no interval without two scored trials', () => {
    const { suites } = summariseTrials([...resultsOf(['PE']), ...resultsOf(['FF'], 'bfcl')])
    expect(suites).toMatchObject([
      { suite: 'tool-calls', mean: 100, interval: null },
      { suite: 'bfcl', mean: 0, interval: [0, 0] },
    ])
  })

  it('has nothing to say of one trial, however often it is repeated', () => {
    expect(summariseTrials([...resultsOf(['P']), ...resultsOf(['F'])])).toBeUndefined()
  })

  it('gives an interval that holds the true mean about 95 times in 100', () => {
    const random = createRandom('coverage')
    const rates = [1, 1, 1, 1, 1, 1, 0, 0, 0.9, 0.9, 0.8, 0.7, 0.5, 0.5, 0.2]
    const covered = Array.from({ length: 1000 }, () => {
      const cases = rates.map((rate) =>
        Array.from({ length: 5 }, () => (random.float() < rate ? 'P' : 'F')),
      )
      const [low, high] = summariseTrials(resultsOf(cases)).suites[0].interval
      return low <= 70 && 70 <= high
    }).filter(Boolean)
    expect(covered.length).toBeGreaterThan(925)
    expect(covered.length).toBeLessThan(985)
  })

  it('shows the mean, the chances and the flaky case of a run', async () => {
    const front = await proxy(await simulator(), (request, response) => {
      const { seed, messages } = request.body ?? {}
      if (!isCompletion(request) || seed !== 43 || !/How warm/.test(messages.at(-1).content)) return
      json(response, { choices: [{ message: { content: 'No idea.' }, finish_reason: 'stop' }] })
      return true
    })
    const record = await run({ baseUrl: front.baseUrl, scenarios: ['TC-01', 'TC-02'], trials: 4 })
    expect(record.trials.suites[0].mean).toBe(87.5)
    const text = renderReport(record)
    expect(text).toContain('tool-calls: mean 87.5 (95% interval 47.7 to 100')
    expect(text).toMatch(/pass\^k +87.5% +75.0% +62.5% +50.0%/)
    expect(text).toMatch(/tool-calls\/TC-01 +passed 3 of 4 +✓✗✓✓/)
  })
})
