import type { Suite } from '../../src/run/suite.ts'
import { planScenarios } from './plan.ts'
import { createScenarioPlayer } from './player.ts'
import { allScenarios } from './select.ts'

export const suite: Suite = {
  needsTools: true,
  plan: planScenarios,
  async createPlayer(context) {
    const scenarios = (await allScenarios(context)).map(({ scenario }) => scenario)
    return createScenarioPlayer(scenarios, context.settings.seed)
  },
}
