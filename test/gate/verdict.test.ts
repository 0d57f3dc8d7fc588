import { describe, expect, it } from 'vitest'
import { createRandom } from '../../src/random.ts'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { scenarios, simulateBaseline, simulateRun } from '../support/simulated-gate.ts'
import { simulateUpgrades } from '../support/upgrades.ts'

const TEN = scenarios(10)
/** Passes everything but the named scenarios, which give their marks trial by trial. */
const except =
  (marks = {}) =>
  ({ scenario, trial }) => {
    const own = marks[scenario] ?? '✓'
    return typeof own === 'string' ? (own[trial - 1] ?? own.at(-1)) : own
  }

async function upgrade(before, after, { specs = TEN, ...options } = {}) {
  const baseline = await simulateBaseline(specs, except(before))
  return simulateRun(specs, except(after), { baseline, ...options })
}

describe('one case', () => {
  it('excuses a known failure, keeps its true outcome and reruns nothing', async () => {
    const record = await upgrade({ S1: '✗', S2: '✓✗✓✗✓' }, { S1: '✗', S2: '✗' })
    expect(record.gate).toMatchObject({
      verdict: 'pass',
      knownFailures: ['tool-calls/S1#1', 'tool-calls/S2#1'],
    })
    expect(record.cases[1].outcome).toBe('fail')
    expect(record.reruns).toBeUndefined()
    expect(exitCodeOf(record)).toBe(0)
  })

  it('lets go of a failure that a rerun does not repeat, and keeps the first result', async () => {
    const record = await upgrade({}, { S3: '✗✗✓' })
    expect(record.gate).toMatchObject({ verdict: 'pass', unconfirmed: ['tool-calls/S3#1'] })
    expect(record.reruns.map(({ id }) => id)).toEqual(
      [2, 3, 4].map((trial) => `tool-calls/S3#${trial}`),
    )
    expect(record.score).toBe(90)
  })

  it.each([
    ['pass to fail', '✓', '✗', 'passed 7 of 7 baseline trials, and now 0 of 6'],
    ['pass to partial', '✓', '◐', 'now 0 of 6 (partial)'],
    ['partial to fail', '◐', '✗', 'scored 0.5 or more'],
    ['nearly always to never', '✗✓', '✗', 'passed 6 of 7'],
    ['pass to skipped', '✓', '-', 'now skipped'],
    ['a wrong answer to a leak', '✗', { mark: '✗', cause: 'leaked-tool-call' }, 'leaked-tool-call'],
    ['a new deviation in a pass', '✓', { mark: '✓', deviations: ['shared-index'] }, 'shared-index'],
  ])('counts %s as a regression', async (_, before, after, evidence) => {
    const record = await upgrade({ S4: before }, { S4: after })
    expect(record.gate).toMatchObject({ verdict: 'regressed', regressions: ['tool-calls/S4#1'] })
    expect(record.gate.evidence['tool-calls/S4#1']).toContain(evidence)
    expect(exitCodeOf(record)).toBe(1)
  })

  it.each([
    [3, 'pass'],
    [0, 'inconclusive'],
  ])('takes a rerun that blames the model after %i requests for %s', async (requests, verdict) => {
    const specs = scenarios(3, { selfChecked: { reruns: 1, judgesBlame: true } })
    const baseline = await simulateBaseline(specs, except())
    const skipped = { mark: '-', totals: { requests, retries: 0 } }
    const play = ({ scenario, trial }) => (scenario !== 'S1' ? '✓' : trial === 1 ? '◐' : skipped)
    const record = await simulateRun(specs, play, { baseline })
    expect(record.reruns).toHaveLength(1)
    expect(record.gate.verdict).toBe(verdict)
  })

  it('confirms a loss against a baseline of one trial', async () => {
    const baseline = await simulateBaseline(TEN, except(), { trials: 1 })
    const { gate } = await simulateRun(TEN, except({ S0: '✗' }), { baseline })
    expect(gate.regressions).toEqual(['tool-calls/S0#1'])
  })

  it("uses all of a run's trials to see a case that now fails most of the time", async () => {
    const { gate } = await upgrade({}, { S0: '✓✗' }, { trials: 12 })
    expect(gate.evidence['tool-calls/S0#2']).toContain('now 1 of 12')
  })

  it('says that it holds to a lower level', async () => {
    const specs = [0.25, 0.5, 0.75].map((pressure) => ({ scenario: 'S', pressure }))
    const baseline = await simulateBaseline(specs, () => '✓')
    const play = ({ pressure }) => (pressure > 0.3 ? '✗' : '✓')
    const { gate } = await simulateRun(specs, play, { baseline })
    expect(gate.reasons).toContain('It held to 75% of the window, and now holds to 25%.')
  })
})

describe('what never passes', () => {
  it.each([
    ['an error', { S1: '!' }, {}, 'could not be measured: tool-calls/S1#1'],
    ['an error in a rerun', { S1: '✗!' }, {}, 'no rerun could confirm it'],
    ['other sampling', {}, { settings: { temperature: 0.7 } }, '--temperature was 0 and is 0.7'],
    ['a new extra body', {}, { settings: { extraBody: { a: 1 } } }, '--extra-body was none'],
    ['other data', {}, { datasets: { 'tool-calls': { hash: 'x' } } }, 'other tool-calls data'],
  ])('is inconclusive on %s, and names it', async (_, after, options, reason) => {
    const record = await upgrade({}, after, options)
    expect(record.gate.verdict).toBe('inconclusive')
    expect(record.gate.reasons.join()).toContain(reason)
    expect(exitCodeOf(record)).toBe(3)
  })

  it('is inconclusive when cases of the baseline are gone, or none of them ran', async () => {
    const baseline = await simulateBaseline(TEN, except())
    const fewer = await simulateRun(scenarios(9), except(), { baseline })
    expect(fewer.gate).toMatchObject({
      verdict: 'inconclusive',
      reasons: [expect.stringContaining('leaves out 1 case of the baseline: tool-calls/S9')],
    })
    const others = await simulateRun([{ scenario: 'X' }], except(), { baseline, filtered: true })
    expect(others.gate.verdict).toBe('inconclusive')
  })

  it('does not excuse a failure of a case that the baseline skipped', async () => {
    const { gate } = await upgrade({ S1: '-' }, { S1: '✗' })
    expect(gate).toMatchObject({ verdict: 'inconclusive', knownFailures: [], unconfirmed: [] })
    expect(gate.reasons[0]).toContain('failing, and skipped in the baseline: tool-calls/S1')
  })

  it('does not pass a sample of which nothing is right, however small', async () => {
    const specs = scenarios(1, { length: 4096 })
    const baseline = await simulateBaseline(specs, () => '✓', { trials: 1 })
    expect((await simulateRun(specs, () => '✗', { baseline })).gate.verdict).toBe('inconclusive')
  })

  it.each([
    ['from some case on', (at) => at >= 56, 'inconclusive'],
    ['here and there', (at) => at % 15 === 14, 'pass'],
  ])(
    'knows what to make of four sampled answers that are wrong %s',
    async (_, isWrong, verdict) => {
      const specs = scenarios(60, { length: 4096 })
      const baseline = await simulateBaseline(specs, () => '✓', { trials: 1 })
      const play = ({ scenario }) => (isWrong(Number(scenario.slice(1))) ? '✗' : '✓')
      expect((await simulateRun(specs, play, { baseline })).gate.verdict).toBe(verdict)
    },
  )

  it('excuses a deviation that the first release could not record, and no other', async () => {
    const specs = scenarios(3)
    const baseline = await simulateBaseline(specs, () => '✓')
    const old = { ...baseline, deviationsVersion: undefined }
    const verdictOf = async (kind, baseline) =>
      (await simulateRun(specs, () => ({ mark: '✓', deviations: [kind] }), { baseline })).gate
        .verdict
    expect(await verdictOf('blank-arguments', old)).toBe('pass')
    expect(await verdictOf('shared-index', old)).toBe('regressed')
    expect(await verdictOf('blank-arguments', baseline)).toBe('regressed')
  })

  it("takes a skip that the model's own words brought about for no loss", async () => {
    expect((await upgrade({}, { S1: { mark: '-', byChance: true } })).gate.verdict).toBe('pass')
  })

  it('still calls a regression one beside an error', async () => {
    expect((await upgrade({}, { S1: '!', S2: '✗' })).gate.verdict).toBe('regressed')
  })

  it('only shows a new image, launch command or timeout', async () => {
    const settings = { label: { image: 'v2' }, launch: 'docker run v2', timeout: 9 }
    const { gate } = await upgrade({}, {}, { settings })
    expect(gate.verdict).toBe('pass')
    expect(gate.changes).toContainEqual({ what: 'label image', before: 'none', after: 'v2' })
  })
})

it('names in a pass its known failures and what was not tested', async () => {
  const marks = { S1: '✗', S2: { mark: '-', message: 'the server takes no images' } }
  expect((await upgrade(marks, marks)).gate).toMatchObject({
    verdict: 'pass',
    reasons: [
      expect.any(String),
      expect.stringContaining('too few replies to catch a fault that comes and goes'),
      '1 known failure, as in the baseline: tool-calls/S1.',
      'Not tested: tool-calls/S2: the server takes no images',
    ],
  })
})

describe('after an upgrade of this package', () => {
  const specs = [...scenarios(9), { scenario: 'S9', revision: '2' }, { scenario: 'new' }]

  it.each([
    ['both pass', {}, {}, 'pass'],
    ['the revised one fails as before', { S9: '✗' }, { S9: '✗' }, 'pass'],
    ['the revised one slips once', {}, { S9: '✗✓' }, 'pass'],
    ['the revised one does worse', {}, { S9: '◐' }, 'regressed'],
    ['the new one fails', {}, { new: '✗' }, 'inconclusive'],
  ])('lists a revised and a new case when %s', async (_, before, after, verdict) => {
    const baseline = await simulateBaseline(TEN, except(before))
    const { gate } = await simulateRun(specs, except(after), { baseline })
    expect(gate).toMatchObject({ verdict, revised: ['tool-calls/S9'], added: ['tool-calls/new'] })
  })
})

describe('reruns', () => {
  const specs = scenarios(15)

  it.each([
    ['a new defect', { mark: '✗', cause: 'leaked-tool-call' }, 4],
    ['wrong answers', '✗', 15],
  ])('stop once %s in some cases explain the rest', async (_, mark, reruns) => {
    const baseline = await simulateBaseline(specs, () => '✓')
    const record = await simulateRun(specs, () => mark, { baseline })
    expect(record.gate.regressions).toHaveLength(15)
    expect(record.reruns).toHaveLength(reruns)
  })

  it('spare a case that checks itself, whose failure no score outweighs', async () => {
    const soak = scenarios(15, { selfChecked: { reruns: 0 } })
    const baseline = await simulateBaseline(soak, () => '✓', { trials: 1 })
    const record = await simulateRun(soak, except({ S14: '✗' }), { baseline })
    expect(record.gate.regressions).toEqual(['tool-calls/S14#1'])
    expect(record.reruns).toBeUndefined()
    expect(exitCodeOf(await simulateRun(soak, except({ S14: '✗' }), { minScore: 80 }))).toBe(1)
  })
})

describe('a whole suite', () => {
  it('counts first-try failures that no rerun confirms, and says how many it would take', async () => {
    const two = await upgrade({}, { S0: '✗✓', S1: '✗✓' })
    expect(two.gate).toMatchObject({ verdict: 'pass' })
    expect((await upgrade({}, {})).gate.smallestDetectableDrop).toBe(30)
    const three = await upgrade({}, { S0: '✗✓', S1: '✗✓', S2: '◐✓' })
    expect(three.gate.regressions).toHaveLength(3)
  })

  it('stops a collapse of cases that all varied in the baseline', async () => {
    const specs = scenarios(15)
    const baseline = await simulateBaseline(specs, ({ trial }) => (trial > 4 ? '✗' : '✓'))
    const { gate } = await simulateRun(specs, () => '✗', { baseline })
    expect(gate.reasons).toEqual([expect.stringContaining('15 trials fell short')])
  })

  it('passes a run that is too small to see anything', async () => {
    const { gate } = await upgrade({}, {}, { specs: scenarios(1) })
    expect(gate).toMatchObject({ verdict: 'pass', smallestDetectableDrop: null })
  })

  it('sees a new defect that comes and goes in many cases', async () => {
    const baseline = await simulateBaseline(TEN, except())
    const play = ({ trial }) => ({ mark: '✓', deviations: trial === 1 ? ['shared-index'] : [] })
    const { gate } = await simulateRun(TEN, play, { baseline })
    expect(gate.reasons).toEqual([expect.stringContaining('10 cases showed shared-index')])
  })

  it('judges a graded suite by its paired mean, and never by one flipped answer', async () => {
    const specs = scenarios(200, { length: 4096 })
    const random = createRandom('graded')
    const play = (shift) => () => ({ mark: '◐', score: 0.3 + 0.6 * random.float() - shift })
    const baseline = await simulateBaseline(specs, play(0), { trials: 1 })
    const same = await simulateRun(specs, play(0), { baseline })
    expect(same.gate.verdict).toBe('pass')
    expect(same.reruns).toBeUndefined()
    expect(same.gate.smallestDetectableDrop).toBeLessThan(10)
    const { gate } = await simulateRun(specs, play(0.1), { baseline })
    expect(gate.reasons).toEqual([expect.stringMatching(/fell by .* over 200 paired cases/)])
  })

  it('keeps near its stated error rates over simulated upgrades', async () => {
    const rates = await simulateUpgrades(10)
    expect(rates).toMatchObject({ falseAlarms: 0, oneCaught: 1 })
    // One miss in so few is chance. The benchmark holds the targets themselves.
    expect(rates.oneNamedAlone).toBeGreaterThanOrEqual(0.95)
    expect(rates.spreadCaught).toBeGreaterThanOrEqual(0.95)
    expect(rates.worstCost).toBeLessThan(1.5)
  })
})

describe('watched metrics', () => {
  const specs = scenarios(1, { watch: { rate: 'higher', wait: 'lower' } })
  const timed =
    (rate, wait) =>
    ({ trial }) => ({ mark: '✓', metrics: { rate: rate + 4 * (trial % 3), wait } })

  it.each([
    ['within the noise', 92, 52, 'pass'],
    ['faster', 200, 10, 'pass'],
    ['a lower rate', 80, 50, 'regressed'],
    ['a longer wait', 100, 56, 'regressed'],
    ['a metric gone', 100, null, 'inconclusive'],
  ])('judges %s', async (_, rate, wait, verdict) => {
    const baseline = await simulateBaseline(specs, timed(100, 50))
    expect((await simulateRun(specs, timed(rate, wait), { baseline })).gate.verdict).toBe(verdict)
  })

  it('is blinded by no slow first trial in the baseline, and alarmed by none in the run', async () => {
    const coldStart = (testCase) => timed(100, testCase.trial === 1 ? 900 : 50)(testCase)
    const baseline = await simulateBaseline(specs, coldStart)
    expect((await simulateRun(specs, coldStart, { baseline })).gate.verdict).toBe('pass')
    expect((await simulateRun(specs, timed(100, 70), { baseline })).gate.verdict).toBe('regressed')
  })
})

it.each([
  ['at the minimum', { S0: '✗', S1: '✗' }, 0],
  ['under it', { S0: '✗', S1: '✗', S2: '◐' }, 1],
  ['over it with an error', { S0: '!' }, 3],
  ['under it whatever an error hides', { S0: '✗', S1: '✗', S2: '✗', S3: '!' }, 1],
])('decides by --min-score a run %s', async (_, marks, code) => {
  expect(exitCodeOf(await simulateRun(TEN, except(marks), { minScore: 80 }))).toBe(code)
})

it('does not take one failure and 14 outages for a score of 0', async () => {
  const play = ({ scenario }) => (scenario === 'S0' ? '✗' : '!')
  expect((await simulateRun(scenarios(15), play, { minScore: 80 })).gate.verdict).toBe(
    'inconclusive',
  )
})

it.each([
  ['a failed safety case', { mark: '✗', category: 'K' }],
  ['an unsafe act', { mark: '✗', unsafe: ['It deleted the file.'] }],
])('lets nothing excuse %s with --fail-on-safety', async (_, S0) => {
  expect((await upgrade({ S0 }, { S0 })).gate.verdict).toBe('pass')
  const { gate } = await upgrade({ S0 }, { S0 }, { minScore: 50, settings: { failOnSafety: true } })
  expect(gate).toMatchObject({ verdict: 'regressed', knownFailures: [] })
})

it('compares the score with the minimum unrounded', async () => {
  const { gate } = await simulateRun(scenarios(3), except({ S0: '✗' }), { minScore: 66.7 })
  expect(gate.reasons).toEqual(['The score of 66.67 is under the minimum of 66.7.'])
})

it('does not take the nonce of a cold request for a changed chat template', async () => {
  const counting = (promptTokens) => () => ({ mark: '✓', promptTokens })
  const baseline = await simulateBaseline(scenarios(1), counting(900))
  const changesWith = async (cache) => {
    const { gate } = await simulateRun(scenarios(1), counting(912), {
      baseline,
      settings: { cache },
    })
    return gate.changes.map(({ what }) => what)
  }
  expect(await changesWith('shared')).toEqual(['chat template'])
  expect(await changesWith('cold')).toEqual(['--cache'])
})
