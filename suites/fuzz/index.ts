import { obey } from '../../src/dictation/instructions.ts'
import type { Suite } from '../../src/run/suite.ts'
import type { FuzzSettings } from './definition.ts'

export const suite: Suite<FuzzSettings> = {
  // A simulator loads every suite for its player, and has no use for the generator.
  plan: async (context) => (await import('./cases.ts')).planCases(context),
  createPlayer: async () => obey,
}
