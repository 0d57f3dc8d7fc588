import { expect, it } from 'vitest'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { mergeShards } from '../../src/run/merge-shards.ts'
import { toCase } from '../../src/run/plan.ts'
import { sliceCases } from '../../src/run/slice-cases.ts'
import { concludeRecord } from '../../src/session/conclude.ts'
import { result } from '../support/records.ts'

const slices = [['tool-calls/S1#1'], ['tool-calls/S2#1'], []]

function shard(index, { settings = {}, version = '1', minScore = 50 } = {}) {
  const header = {
    ...{ formatVersion: 1, id: 'run', target: 'gpu', toolVersion: '0', rerunFlags: [] },
    ...{ startedAt: '2026-01-01T00:00:00Z', suites: ['tool-calls'], datasets: {} },
    settings: { baseUrl: `http://gpu${index}/v1`, ...settings },
  }
  const entries = [
    { type: 'start', header, planned: slices[index - 1] },
    { type: 'standard', standard: { minScore } },
    { type: 'shards', slices },
    { type: 'server', server: { engine: 'vllm', version, url: `http://gpu${index}/v1` } },
    { type: 'case', result: result(`S${index}`, index === 1 ? '✗' : '✓') },
  ]
  return { index, count: 3, files: {}, entries: index === 3 ? [] : entries }
}

const merge = (...reports) => concludeRecord(mergeShards(reports, 'merged'), false)

it('merges shards from several machines in any order, one of them empty', () => {
  const record = merge(shard(3), shard(2), shard(1))
  expect(record.cases.map(({ scenario }) => scenario)).toEqual(['S1', 'S2'])
  expect(exitCodeOf(record)).toBe(0)
})

it.each([
  ['Shard 2 of 3 is missing', []],
  ['Shard 2 of 3 came 2 times', [shard(2), shard(2)]],
  ['its version was 1 and is 2', [shard(2, { version: '2' })]],
  ['--seed was 42 and is 7', [shard(2, { settings: { seed: 7 } })]],
  ['another baseline or minimum score', [shard(2, { minScore: 10 })]],
])('is inconclusive and says "%s"', (reason, others) => {
  const record = merge(shard(1), ...others, shard(3))
  expect(record.gate.reasons[0]).toContain(reason)
  expect(exitCodeOf(record)).toBe(3)
})

it("keeps the other shards' results when one could not reach its server", () => {
  const down = shard(1)
  const failure = { cause: 'unreachable', message: 'refused' }
  down.entries.splice(-2, 2, { type: 'setup-failure', failure })
  expect(merge(down, shard(2), shard(3))).toMatchObject({
    setupFailure: undefined,
    score: 100,
    gate: { verdict: 'inconclusive', reasons: ['Shard 1 ran no case: refused', expect.anything()] },
  })
})

it("keeps the plan's order, and a case's trials in one shard", () => {
  const cases = ['A', 'B', 'C'].flatMap((scenario) =>
    [1, 2, 3].map((trial) => toCase('tool-calls', { scenario }, trial)),
  )
  expect(sliceCases(cases, 2).map(({ length }) => length)).toEqual([6, 3])
  expect(sliceCases(cases, 5).flat()).toEqual(cases)
})
