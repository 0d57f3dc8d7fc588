import { loadSuite, SUITE_NAMES } from '../../suites/index.ts'
import { resolveSettings } from '../settings/resolve.ts'
import type { Simulator, SimulatorOptions } from '../simulator/server.ts'
import { startEmbeddedSimulator } from './embedded-simulator.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'

export type { Simulator, SimulatorOptions }

/** Starts a server on loopback that answers every built-in suite rightly, until a fault says otherwise. */
export async function startSimulator(options: SimulatorOptions = {}): Promise<Simulator> {
  const { seed, contextSize } = options
  const { settings } = resolveSettings({ name: 'simulator', flags: { seed, contextSize } })
  const context = { settings, root: process.cwd(), importFile: importOutsideVitest }
  return startEmbeddedSimulator(
    context,
    await Promise.all(SUITE_NAMES.map((name) => loadSuite(name))),
    options,
  )
}
