import { expect, it } from 'vitest'
import { addToBaseline } from '../../src/gate/add-to-baseline.ts'
import { toBaseline } from '../../src/gate/record-baseline.ts'
import { createRandom } from '../../src/random.ts'
import { toCase } from '../../src/run/plan.ts'
import { resultOf } from '../../src/run/result.ts'
import { chanceOfWorse } from '../../src/stats/worse.ts'
import { modelBaseline, modelGate, withoutCounts } from '../support/modelled-gate.ts'
import { scenarios, simulateBaseline, simulateRun } from '../support/simulated-gate.ts'

// test/bench/intermittent.ts holds the error rates themselves.

const TEMPLATE = scenarios(60).map((spec, at) => {
  const result = resultOf(toCase('tool-calls', { ...spec, revision: '1' }, 1), { outcome: 'pass' })
  const totals = { requests: 3, promptTokens: 900, cachedTokens: 0, completionTokens: 400 }
  const rest = 'shallow company streamed chat thinking greedy'
  const cache = at % 10 === 0 ? 'cached' : 'cold'
  const replies = {
    [`call ${cache} ${rest} after-user`]: 2,
    [`call ${cache} ${rest} after-tool`]: 1,
  }
  return { ...result, totals, replies, company: 7 }
})

const fault = (kind, rate, ...when) => ({ kind, rate, when })

async function upgrade(before, adds, change = (baseline) => baseline) {
  const random = createRandom('rates')
  const baseline = change(await modelBaseline(TEMPLATE, before, random))
  return modelGate(TEMPLATE, [...adds, ...before], random, baseline)
}

it("gives Fisher's exact test as tables have it", () => {
  // The lady tasting tea: three of four right.
  const sides = { before: { bad: 1, tries: 4 }, after: { bad: 3, tries: 4 } }
  expect(chanceOfWorse(sides)).toBeCloseTo(17 / 70)
})

it.each([
  fault('leaked-tool-call', 0.1, 'cached'),
  fault('leaked-tool-call', 0.05),
  fault('wrong-value', 0.2, 'cached'),
  fault('degenerate-output', 0.3, 'deep'),
  fault('malformed-arguments', 0.3, 'company'),
  fault('empty-answer', 0.2, 'after-tool'),
  fault('shared-index', 0.3, 'thinking'),
])('catches $kind at a rate of $rate, and names $when', async (added) => {
  const { gate, evidence } = await upgrade([], [added])
  expect(gate.verdict).toBe('regressed')
  expect(evidence.raised).toMatchObject([{ kind: added.kind, conditions: added.when }])
})

it.each([
  fault('leaked-tool-call', 0.01),
  fault('leaked-tool-call', 0.1, 'cached'),
  fault('wrong-value', 0.2, 'deep'),
  fault('shared-index', 1, 'after-tool', 'sampled'),
])('passes $kind at $rate under $when, which the baseline had too', async (known) => {
  expect((await upgrade([known], [])).gate.verdict).toBe('pass')
})

it('says in a pass what it could have missed, and spends 40 small requests on it', async () => {
  const { gate, followUps } = await upgrade([], [])
  expect(gate.reasons[1]).toMatch(
    /spoils [2-5]% of tool calls, or \d+% of those on a cached prefix/,
  )
  expect(followUps.map(({ totals }) => totals.requests)).toEqual([40])
})

it.each([
  ['a fault of the cache', fault('leaked-tool-call', 0.2, 'cached'), 'regressed'],
  ['a model that is weak at the small requests', fault('wrong-value', 0.2, 'no-thinking'), 'pass'],
])('knows what to make of %s against a baseline without counts', async (_, added, verdict) => {
  const { gate } = await upgrade([], [added], (baseline) => withoutCounts(baseline, TEMPLATE))
  expect(gate.verdict).toBe(verdict)
})

it('keeps the counts and trials of both runs when one is added to a baseline', async () => {
  const random = createRandom('add')
  const old = await modelBaseline(TEMPLATE, [], random, { trials: 1 })
  const next = toBaseline(await modelGate(TEMPLATE, [], random, old))
  const { cases, followUps } = addToBaseline(old, next)
  const total = (counts) => Object.values(counts).reduce((a, b) => a + b)
  expect([cases['tool-calls/S0'].scores, total(cases['tool-calls/S0'].replies)]).toEqual([
    [1, 1],
    6,
  ])
  expect(total(followUps)).toBe(total(old.followUps) + 40)
})

it.each([
  ['passes alone', '✓', 'pass'],
  ['fails alone too', '✗', 'regressed'],
])(
  'judges wrong answers in company by a try that %s, where the baseline ran alone',
  async (_, mark, verdict) => {
    const specs = scenarios(15)
    const baseline = await simulateBaseline(specs, () => '✓')
    const play = (_, placing) => (placing?.alone ? mark : { mark: '✗', company: 7 })
    expect((await simulateRun(specs, play, { baseline, width: 8 })).gate.verdict).toBe(verdict)
  },
)

it('repeats a case in a baseline only while that teaches something', async () => {
  const trialsOf = async (size, marks) => {
    const play = ({ scenario, trial }) => marks[scenario]?.[trial - 1] ?? '✓'
    const { cases } = await simulateBaseline(scenarios(size), play, {
      trials: 1,
      repeats: Infinity,
    })
    return ['S0', 'S1'].map((id) => cases[`tool-calls/${id}`].scores.length)
  }
  expect(await trialsOf(160, {})).toEqual([1, 1])
  expect(await trialsOf(160, { S0: '✗✗✗' })).toEqual([2, 1])
  expect(await trialsOf(15, { S0: '✗' })).toEqual([7, 7])
})
