import { findIncluded, isSuiteDefinition, isYaml, readIncluded } from '../run/included-files.ts'
import type { PlanContext } from '../run/suite.ts'
import { defineScenario, type LoadedScenario, type Scenario } from './define-scenario.ts'

/** Loads the scenarios in the files that `include` names. */
export async function loadScenarios(context: PlanContext): Promise<LoadedScenario[]> {
  const loaded: LoadedScenario[] = []
  for (const file of await findIncluded(context.settings.include ?? [], context.root)) {
    const own = isYaml(file)
      ? (await import('./yaml/load-yaml.ts')).loadYamlScenarios(file, context.root, context.warn)
      : await readIncluded([file], context, (found, source) =>
          isSuiteDefinition(found)
            ? []
            : [{ scenario: defineScenario(found as Scenario), ...source }],
        )
    loaded.push(...own)
  }
  return loaded
}
