import { describe, expect, it } from 'vitest'
import { scenarios, simulateBaseline, simulateRun } from '../support/simulated-gate.ts'

const drift = (size) => ({ mark: '✗', cause: 'changed-probabilities', size })
const broken = (fault) => ({ mark: '✗', cause: 'protocol-violation', fault })
const wrong = (cause) => ({ mark: '✗', cause })

describe.each([{}, { selfChecked: { reruns: 1 } }])('a known failure of a case %j', (fields) => {
  it.each([
    ['the same size', drift(0.018), drift(0.025), 'pass'],
    ['a far larger size', drift(0.018), drift(1.39), 'regressed'],
    ['the same kind', broken('wrong-usage'), broken('wrong-usage'), 'pass'],
    ['another kind', broken('wrong-usage'), broken('missing-usage'), 'regressed'],
    [
      'a defect for a wrong answer',
      wrong('wrong-behaviour'),
      wrong('leaked-tool-call'),
      'regressed',
    ],
    ["another of the model's slips", wrong('wrong-behaviour'), wrong('schema-violation'), 'pass'],
  ])('with %s', async (_, before, now, verdict) => {
    const specs = scenarios(2, fields)
    // The other case has always failed in the new way, which must not excuse this one.
    const baseline = await simulateBaseline(specs, ({ scenario }) =>
      scenario === 'S0' ? before : now,
    )
    const { gate } = await simulateRun(specs, () => now, { baseline })
    expect(gate.verdict).toBe(verdict)
    expect(gate.knownFailures).toHaveLength(verdict === 'pass' ? 2 : 1)
  })
})
