import type { CaseSpec } from '../../../src/run/case.ts'
import type { PlanContext, Player } from '../../../src/run/suite.ts'
import type { AgentsSettings } from '../definition.ts'

export function planShapes(_context: PlanContext<AgentsSettings>): CaseSpec[] {
  return []
}

export const playShapes: Player = () => undefined
