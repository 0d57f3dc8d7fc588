import type { CaseSpec } from '../../../src/run/case.ts'
import type { PlanContext, Player } from '../../../src/run/suite.ts'
import type { AgentsSettings } from '../definition.ts'

export async function planConditions(_context: PlanContext<AgentsSettings>): Promise<CaseSpec[]> {
  return []
}

export const playConditions: Player = () => undefined
