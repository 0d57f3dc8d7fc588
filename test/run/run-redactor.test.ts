import { expect, it } from 'vitest'
import { exitCodeOf } from '../../src/run/exit-code.ts'
import { createRunRedactor } from '../../src/run/run-redactor.ts'
import { outcomesOf, run } from '../support/run.ts'
import { simulator } from '../support/servers.ts'

it.each(['pass', 'case', 'start'])('records a run whose password is "%s"', async (password) => {
  const baseUrl = (await simulator()).baseUrl.replace('//', `//user:${password}@`)
  const record = await run({ baseUrl, scenarios: ['TC-10'], noWarmup: true })
  expect(outcomesOf(record)).toEqual(['pass'])
  expect(exitCodeOf(record)).toBe(0)
})

it('still hides such a secret where a server echoes it', () => {
  const redact = createRunRedactor({ apiKey: 'error' })
  expect(redact({ outcome: 'error', message: 'the key error is wrong' })).toEqual({
    outcome: 'error',
    message: 'the key [redacted] is wrong',
  })
})
