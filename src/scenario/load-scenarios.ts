import { findIncluded, isSuiteDefinition, readIncluded } from '../run/included-files.ts'
import type { PlanContext } from '../run/suite.ts'
import { defineScenario, type Scenario } from './define-scenario.ts'

export interface LoadedScenario {
  scenario: Scenario
  /** The fingerprint of a user's file. */
  sourceDigest?: string
}

/** Loads the scenarios in the files that `include` names. */
export async function loadScenarios(context: PlanContext): Promise<LoadedScenario[]> {
  const files = await findIncluded(context.settings.include ?? [], context.root)
  return readIncluded(files, context, (found, sourceDigest) =>
    isSuiteDefinition(found) ? [] : [{ scenario: defineScenario(found as Scenario), sourceDigest }],
  )
}
