import { loadSuite, registerBuiltIns, SUITE_NAMES } from '../../suites/index.ts'
import type { Simulator, SimulatorOptions } from '../simulator/server.ts'
import { startEmbeddedSimulator } from './embedded-simulator.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'
import { resolveWithSuites } from './resolve-target.ts'

export type { Simulator, SimulatorOptions }

/**
 * Starts a server on loopback that answers every built-in suite rightly, and those in the files of
 * `include`, until a fault says otherwise.
 */
export async function startSimulator({
  include,
  ...options
}: SimulatorOptions & { include?: string[] } = {}): Promise<Simulator> {
  registerBuiltIns()
  const { seed, contextSize } = options
  const root = process.cwd()
  const flags = { seed, contextSize, include }
  const { settings } = await resolveWithSuites({ name: 'simulator', flags }, root)
  const context = { settings, root, importFile: importOutsideVitest }
  const names = [...new Set([...settings.suites, ...SUITE_NAMES])]
  const suites = await Promise.all(
    names.map(async (name) => [name, await loadSuite(name, context)] as const),
  )
  return startEmbeddedSimulator(context, suites, options)
}
