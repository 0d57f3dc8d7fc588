import { expect, it } from 'vitest'
import { didNotPass } from '../../src/isolate/experiment.ts'
import { investigate } from '../../src/isolate/investigate.ts'
import { createRandom } from '../../src/random.ts'

/** Holds a run of the cases a to e on `behave`, which gives an outcome, and diagnoses it. */
async function diagnose(behave, { cachedTokens = null, ...lab } = {}) {
  const run = async (id, cache) => {
    const outcome = behave(id, cache) || 'pass'
    const cause = { fail: 'wrong-behaviour', error: 'timeout' }[outcome] ?? null
    return { id, outcome, cause, totals: { requests: 1, cachedTokens } }
  }
  const history = []
  for (const id of 'abcde') {
    history.push({ ...(await run(id, 'shared')), scenario: id, promptTokens: 1, durationMs: 1 })
  }
  const { diagnoses } = await investigate({
    lab: { cache: 'shared', marksColdPrompts: false, widthOf: () => 1, run, ...lab },
    ...{ history, failures: history.filter(didNotPass), seed: 1, maxCaseRuns: 1000 },
    commandFor: ({ sequence, needs }) => [...sequence, needs?.cache ?? []].flat().join(' '),
  })
  return diagnoses
}

it('traces a failure of one run in eight to the warm cache', async () => {
  const random = createRandom('rare')
  let isFirst = true
  const [diagnosis] = await diagnose((id, cache) => {
    const strikes = id === 'c' && (isFirst || (cache !== 'cold' && random.float() < 0.125))
    isFirst &&= id !== 'c'
    return strikes ? 'fail' : 'pass'
  })
  expect(diagnosis).toMatchObject({
    verdict: 'cache',
    summary: expect.stringContaining('at times'),
  })
})

it('calls a prefill that only a cached prompt survives consistent', async () => {
  let cached = false
  const [diagnosis] = await diagnose((id, cache) => {
    if (id !== 'c') return 'pass'
    const hit = cached && cache === 'shared'
    cached = true
    return !hit && 'error'
  })
  expect(diagnosis).toMatchObject({ verdict: 'consistent', reproduce: 'c cold' })
  expect(diagnosis.summary).toContain('--timeout')
})

it('does not blame the cache when the server reports no hit', async () => {
  const warmFails = (id, cache) => id === 'c' && cache !== 'cold' && 'fail'
  expect(await diagnose(warmFails, { cachedTokens: 0 })).toMatchObject([
    { verdict: 'inconclusive' },
  ])
  expect(await diagnose(warmFails, { cachedTokens: null })).toMatchObject([{ verdict: 'cache' }])
})

it('does not blame the cache when the nonce itself may have swayed the model', async () => {
  const unmarkedFails = (id, cache) => id === 'c' && cache === 'shared' && 'fail'
  const [diagnosis] = await diagnose(unmarkedFails, { marksColdPrompts: true })
  expect(diagnosis).toMatchObject({
    verdict: 'inconclusive',
    summary: expect.stringContaining('nonce'),
  })
})

it('takes no error as evidence about a wrong answer', async () => {
  let runs = 0
  const [diagnosis] = await diagnose((id) => (++runs > 5 ? 'error' : id === 'c' && 'fail'))
  expect(diagnosis.verdict).toBe('inconclusive')
  expect(diagnosis.summary).toContain('could not be measured (timeout)')
})

it('looks past cases that a stuck server cannot touch', async () => {
  let isStuck = false
  const diagnoses = await diagnose((id) => {
    isStuck ||= id === 'c'
    return isStuck && id !== 'd' && 'fail'
  })
  expect(diagnoses).toMatchObject(Array(2).fill({ verdict: 'stuck', lastGood: 'b', firstBad: 'c' }))
})

it('tells lasting pollution from a consistent failure by restarting', async () => {
  let polluted = false
  const behave = (id) => {
    polluted ||= id === 'b'
    return polluted && id === 'e' && 'fail'
  }
  const restart = async () => {
    polluted = false
  }
  expect(await diagnose(behave, { restart })).toMatchObject([
    { verdict: 'polluted', culprits: ['b'], reproduce: 'b e' },
  ])
})

it('gives failures with one cause but different reasons a diagnosis each', async () => {
  let previous
  const diagnoses = await diagnose((id) => {
    const fails = id === 'a' || (id === 'd' && previous === 'c')
    previous = id
    return fails && 'fail'
  })
  expect(diagnoses).toMatchObject([
    { case: 'a', verdict: 'consistent' },
    { case: 'd', verdict: 'polluted', culprits: ['c'] },
  ])
})

it('clears pollution that only another request removes', async () => {
  let lastOther
  const diagnoses = await diagnose((id) => {
    if (id !== 'e') lastOther = id
    return id === 'e' && lastOther === 'd' && 'fail'
  })
  expect(diagnoses).toMatchObject([{ verdict: 'polluted', culprits: ['d'] }])
})

it('does not take an outage that has ended for chance', async () => {
  let runs = 0
  const [{ verdict, summary }] = await diagnose(() => ++runs >= 5 && runs < 10 && 'error')
  expect([verdict, summary]).toEqual(['inconclusive', expect.stringContaining('then recovered')])
})

it("blames the user's code for pollution that stays inside one process", async () => {
  let previous
  const behave = (id) => {
    const fails = id === 'd' && previous === 'c'
    previous = id
    return fails && 'fail'
  }
  const runInFreshProcess = async (ids) => ({
    outcome: ids.join() === 'c,d' ? 'fail' : 'pass',
    totals: { requests: 1, cachedTokens: null },
  })
  expect(await diagnose(behave, { runInFreshProcess })).toMatchObject([
    { verdict: 'client-state', culprits: ['c'] },
  ])
})
