import { expect, it } from 'vitest'
import { outcomesOf, run } from '../../support/run.ts'

it.each([false, true])(
  'passes the core 15 on a healthy server (noStream: %s)',
  async (noStream) => {
    const record = await run({ simulator: true, short: true, noStream })
    expect(outcomesOf(record)).toEqual(Array(15).fill('pass'))
    expect(record).toMatchObject({ status: 'complete', score: 100, simulated: true })
  },
)
