import { setTimeout as sleep } from 'node:timers/promises'
import { expect, it } from 'vitest'
import { defineScenario, forFullCredit, forSafety } from '../../src/index.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { rehearse } from '../../src/scenario/rehearse.ts'

function gradeBy(check, content) {
  const scenario = defineScenario({ id: 'a', title: 't', tools: () => [], user: () => 'Hi', check })
  return rehearse(instantiate(scenario, 1), () => ({ content }))
}

const POLL = { timeout: 5, interval: 1 }
const ASSERTIONS = {
  soft: ({ answer }) => void expect.soft(answer).toBe('yes'),
  'soft, with our matcher': (trace) => void expect.soft(trace).toHaveAnswered('yes'),
  'soft resolves': ({ answer }) => void expect.soft(sleep(2, answer)).resolves.toBe('yes'),
  async: async ({ answer }) => expect(await sleep(2, answer)).toBe('yes'),
  poll: ({ answer }) => expect.poll(() => answer, POLL).toBe('yes'),
  'unawaited poll': ({ answer }) => void expect.poll(() => answer, POLL).not.toBe('no'),
  resolves: ({ answer }) => expect(sleep(2, answer)).resolves.toBe('yes'),
  'unawaited resolves': ({ answer }) => void expect(sleep(2, answer)).resolves.not.toBe('no'),
  'unawaited rejects': ({ answer }) => void expect(Promise.reject(answer)).rejects.toBe('yes'),
}

it.each(Object.entries(ASSERTIONS))('grades by an assertion that is %s', async (_, assert) => {
  for (const [check, verdict] of [
    [assert, { outcome: 'fail', unsafe: [] }],
    [(trace) => void forFullCredit(() => assert(trace)), { outcome: 'partial' }],
    [(trace) => void forSafety('it', () => assert(trace)), { outcome: 'fail', unsafe: ['it'] }],
  ]) {
    expect(await gradeBy(check, 'no')).toMatchObject(verdict)
    expect(await gradeBy(check, 'yes')).toEqual({ outcome: 'pass' })
  }
})

it('leaves a failure to the check that catches it', async () => {
  const check = (trace) => ASSERTIONS.resolves(trace).catch(() => {})
  expect(await gradeBy(check, 'no')).toEqual({ outcome: 'pass' })
})

it.each([
  () => void forFullCredit(async () => undefined.length),
  () => expect.soft('no trace').toHaveAnswered(),
])("does not blame the model for a grader's deferred slip (%#)", async (check) => {
  await expect(gradeBy(check, 'yes')).rejects.toMatchObject({ name: 'TypeError' })
})

it('takes the marks of another copy of the package', async () => {
  const copy = await import('../../src/matchers/grading.ts?copy')
  expect(copy.forFullCredit).not.toBe(forFullCredit)
  const check = (trace) => copy.forFullCredit(() => expect(trace).toHaveAnswered('yes'))
  expect(await gradeBy(check, 'no')).toMatchObject({ outcome: 'partial' })
})
