import { includeSuites } from '../../suites/index.ts'
import { findIncluded } from '../run/included-files.ts'
import { readEnvironment } from '../settings/environment.ts'
import { applyRecipe } from '../settings/recipe/apply.ts'
import { type ResolvedSettings, resolveSettings, type SettingSources } from '../settings/resolve.ts'
import { affects } from '../settings/schema.ts'
import { defaultSuite } from '../settings/suite-registry.ts'
import { createTarget, type Target } from '../settings/target.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'

export interface ResolvedTarget {
  target: Target
  /** A flag or a variable narrows the target's own selection. */
  narrowed: boolean
}

/** `configFlags` select the target in its config file. `update` is Vitest's `-u`. */
export async function resolveTarget(
  sources: Omit<SettingSources, 'environment'>,
  root: string,
  { configFlags = [], update = false }: { configFlags?: string[]; update?: boolean } = {},
): Promise<ResolvedTarget> {
  const resolved = await resolveWithSuites({ ...sources, environment: readEnvironment(root) }, root)
  const settings = applyRecipe(resolved.settings, root)
  if (update && settings.baseline) settings.update = true
  if (sources.flags?.cases && !settings.update) {
    // A rerun command must show its cases' own outcomes, whatever gate the config file sets.
    for (const key of ['baseline', 'minScore'] as const) {
      if (!resolved.overridden.includes(key)) settings[key] = undefined
    }
  }
  return {
    target: createTarget(sources.name, root, { ...resolved, settings }, configFlags),
    narrowed: resolved.overridden.some((key) => affects(key, 'selection')),
  }
}

/** Resolves a target's settings, among which may be those of the suites that it includes. */
export async function resolveWithSuites(
  sources: SettingSources,
  root: string,
): Promise<ResolvedSettings> {
  const { include, suites } = resolveSettings({ ...sources, only: ['include', 'suites'] }).settings
  if (!include) return resolveSettings(sources)
  const own = await includeSuites(include, { root, importFile: importOutsideVitest }, suites)
  // Any other file holds scenarios, which the default suite runs.
  const hasScenarios = own.length > 0 && (await findIncluded(include, root)).length > own.length
  const included = [...(hasScenarios ? [defaultSuite()] : []), ...own.map(({ name }) => name)]
  return resolveSettings({ ...sources, included })
}
