import { onTestFinished } from 'vitest'
import { listen } from '../../../src/simulator/server.ts'
import { play } from '../../../suites/stability/warehouse.ts'

/** A simulator for one test. It knows only this suite, so it starts at once. */
export async function warehouse(options = {}) {
  const server = await listen(options, play)
  onTestFinished(() => server.close())
  return server
}
