import { statSync } from 'node:fs'
import { relative, resolve } from 'node:path'
import { digest } from '../digest.ts'
import { messageOf, UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { isRecord, valueAt } from '../json.ts'
import type { PlanContext } from '../run/suite.ts'
import { defineScenario, type Scenario } from './define-scenario.ts'

export interface LoadedScenario {
  scenario: Scenario
  /** The fingerprint of a user's file. */
  sourceDigest?: string
}

/** Loads the scenarios in the files that `include` names. */
export async function loadScenarios(context: PlanContext): Promise<LoadedScenario[]> {
  const { settings, root } = context
  const files = new Set<string>()
  for (const pattern of settings.include ?? []) {
    for (const file of await findFiles(pattern, root)) files.add(file)
  }

  const loaded: LoadedScenario[] = []
  for (const file of files) {
    const sourceDigest = digest(readText(file, 'the scenario file'))
    try {
      const scenarios = [valueAt(await context.importFile(file), 'default')].flat()
      if (!scenarios.every(isRecord)) {
        throw new Error('its default export must be defineScenario({…}), or a list of those')
      }
      for (const scenario of scenarios) {
        loaded.push({ scenario: defineScenario(scenario as unknown as Scenario), sourceDigest })
      }
    } catch (error) {
      throw new UsageError(`cannot load ${relative(root, file)}: ${messageOf(error)}`)
    }
  }
  return loaded
}

async function findFiles(pattern: string, root: string): Promise<string[]> {
  // A path is taken as it stands first, since its name may hold characters that a glob reads.
  const literal = resolve(root, pattern)
  if (statSync(literal, { throwIfNoEntry: false })?.isFile()) return [literal]

  const { glob } = await import('tinyglobby')
  const found = await glob(pattern, { cwd: root, absolute: true, ignore: ['**/node_modules/**'] })
  const modules = found.filter((file) => /(?<!\.d)\.[cm]?[jt]s$/.test(file))
  if (modules.length === 0) {
    throw new UsageError(
      `include matches no JavaScript or TypeScript file: ${pattern} (in ${root}).`,
    )
  }
  return modules.sort()
}
