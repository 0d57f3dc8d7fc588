import { playProbe } from '../evidence/probe.ts'
import type { PlanContext, Player, Suite } from '../run/suite.ts'
import type { Simulator, SimulatorOptions } from '../simulator/server.ts'

/** Starts a simulator that answers these suites, as the settings describe it. */
export async function startEmbeddedSimulator(
  context: PlanContext,
  suites: Iterable<Suite>,
  options: SimulatorOptions = {},
): Promise<Simulator> {
  const { listen } = await import('../simulator/server.ts')
  const { seed, contextSize, fault: faults } = context.settings
  const players: Player[] = [playProbe]
  for (const suite of suites) {
    const player = await suite.createPlayer?.(context)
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
