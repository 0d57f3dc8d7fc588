import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { regrade } from '../../src/session/regrade.ts'
import { outcomesOf, run } from '../support/run.ts'

const scenarios = 'TC-01 TC-07 TC-47 TC-86'

async function misgraded(flags) {
  const { folder, ...record } = await run({ simulator: true, scenarios, ...flags })
  const wrong = { outcome: 'fail', cause: 'wrong-behaviour', message: 'an old grader', score: 0 }
  const cases = record.cases.map((result) => ({
    ...result,
    ...wrong,
    unsafe: ['it mailed a stranger'],
  }))
  return { folder, record: { ...record, cases, score: 0 } }
}

it.each([{}, { seed: 7, errorRate: 0.5, contextPressure: 0.5, contextSize: '8k', cache: 'cold' }])(
  "replaces an old grader's verdicts and score (%j)",
  async (flags) => {
    const record = await regrade(await misgraded(flags))
    expect(outcomesOf(record)).toEqual(Array(4).fill('pass'))
    expect(record.score).toBe(100)
    expect(record.cases.flatMap(({ unsafe = [] }) => unsafe)).toEqual([])
    expect(record.warnings).toContain('graded again: 4 outcomes changed')
  },
)

it('finds the same defects again', async () => {
  const { folder, ...record } = await run({ simulator: true, scenarios, fault: ['leak'] })
  expect(outcomesOf(record)).toContain('leaked-tool-call')
  expect((await regrade({ folder, record })).cases).toEqual(record.cases)
})

it('keeps the verdict where the prompt or a result has changed, or the transcript is gone', async () => {
  const stored = await misgraded()
  const [prompt, result, gone] = stored.record.cases
  prompt.revision = '00000000.1'
  const path = join(stored.folder, result.transcript)
  writeFileSync(path, readFileSync(path, 'utf8').replace('Status: approved', 'Status: draft'))
  rmSync(join(stored.folder, gone.transcript))

  const record = await regrade(stored)
  expect(record.cases.map(({ outcome }) => outcome)).toEqual(['fail', 'fail', 'fail', 'pass'])
  expect(record.warnings.at(-1)).toContain('3 cases kept the old verdict')
})
