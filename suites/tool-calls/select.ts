import { UsageError } from '../../src/errors.ts'
import { looseId } from '../../src/run/case-id.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { type LoadedScenario, loadScenarios } from '../../src/scenario/load-scenarios.ts'
import { CATALOGUE } from './catalogue.ts'

/** The built-in scenarios, then the user's. */
export async function allScenarios(context: PlanContext): Promise<LoadedScenario[]> {
  const all = [...CATALOGUE.map((scenario) => ({ scenario })), ...(await loadScenarios(context))]
  const seen = new Set<string>()
  for (const { scenario } of all) {
    if (seen.has(looseId(scenario.id))) {
      throw new UsageError(`two scenarios have the id ${scenario.id}. Rename one of them.`)
    }
    seen.add(looseId(scenario.id))
  }
  return all
}

/** The scenarios that the settings ask for. Those named by id are picked out by the runner. */
export async function selectScenarios(context: PlanContext): Promise<LoadedScenario[]> {
  return allScenarios(context)
}
