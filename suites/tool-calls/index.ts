import type { Suite } from '../../src/run/suite.ts'
import type { ToolCallSettings } from './definition.ts'
import { planScenarios } from './plan.ts'
import { createScenarioPlayer } from './player.ts'
import { allScenarios, selectedSets } from './select.ts'

export const suite: Suite<ToolCallSettings> = {
  plan: planScenarios,
  createRegrader: async (context) => (await import('./replay.ts')).createRegrader(context),
  async createPlayer(context) {
    const { simulator, short, seed } = context.settings
    // A simulator that stands alone cannot know which scenarios it will be sent.
    const loaded = await allScenarios(
      context,
      simulator && short ? selectedSets(context) : undefined,
    )
    return createScenarioPlayer(
      loaded.map(({ scenario }) => scenario),
      seed,
    )
  },
}
