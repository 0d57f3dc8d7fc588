import type { Suite } from '../../src/run/suite.ts'
import { planConditions, playConditions } from './conditions/index.ts'
import type { AgentsSettings } from './definition.ts'
import { planShapes, playShapes } from './shapes/index.ts'

export const suite: Suite<AgentsSettings> = {
  // The conditions can take a faulty server down, so they come last.
  plan: async (context) => [...planShapes(context), ...(await planConditions(context))],
  createPlayer: async () => (request) => playShapes(request) ?? playConditions(request),
}
