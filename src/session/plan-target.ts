import { loadSuite } from '../../suites/index.ts'
import { planCases } from '../plan/plan-cases.ts'
import type { Plan } from '../run/plan.ts'
import type { Target } from '../settings/target.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'

/** Lists a target's cases outside Vitest. */
export function planTarget({ settings, root }: Pick<Target, 'settings' | 'root'>): Promise<Plan> {
  return planCases({ settings, root, importFile: importOutsideVitest }, loadSuite)
}
