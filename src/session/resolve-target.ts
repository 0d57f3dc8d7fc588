import { includeSuites } from '../../suites/index.ts'
import { findIncluded } from '../run/included-files.ts'
import { type ResolvedSettings, resolveSettings, type SettingSources } from '../settings/resolve.ts'
import { defaultSuite } from '../settings/suite-registry.ts'
import { importOutsideVitest } from './import-outside-vitest.ts'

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
