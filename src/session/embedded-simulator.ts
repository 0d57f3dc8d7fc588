import { playProbe } from '../evidence/probe.ts'
import { contextFor } from '../run/dataset-path.ts'
import type { Player, Suite, TargetContext } from '../run/suite.ts'
import type { Simulator, SimulatorOptions } from '../simulator/server.ts'

/** Starts a simulator that answers these suites, as the settings describe it. */
export async function startEmbeddedSimulator(
  context: TargetContext,
  suites: Iterable<readonly [name: string, suite: Suite]>,
  options: SimulatorOptions = {},
): Promise<Simulator> {
  const { listen } = await import('../simulator/server.ts')
  const { seed, contextSize, fault: faults } = context.settings
  const players: Player[] = [playProbe]
  for (const [name, suite] of suites) {
    const player = await suite.createPlayer?.(contextFor(name, context))
    if (player) players.push(player)
  }
  return listen({ seed, contextSize, faults, ...options }, (request) => {
    for (const play of players) {
      const turn = play(request)
      if (turn) return turn
    }
    return undefined
  })
}
