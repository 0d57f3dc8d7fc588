import { isDeepStrictEqual } from 'node:util'
import { UsageError } from '../errors.ts'
import { allSettings, defaultValue, type Settings, valueOfSetting } from '../settings/schema.ts'
import { flagOf, type Setting } from '../settings/setting.ts'
import { knownSuites, traitsOf } from '../settings/suite-registry.ts'
import { nearest } from '../text/nearest.ts'
import { datasetOwners } from './dataset-path.ts'

/** A warning for each setting that none of these suites reads. A limit among them is an error. */
export function findUnusedSettings(settings: Settings, suites: readonly string[]): string[] {
  Object.keys(settings.suiteParallel ?? {}).forEach(checkScope)
  const warnings = allSettings().flatMap(([key, setting]) => {
    const value = valueOfSetting(settings, key)
    const readers = readersOf(setting)
    if (!readers || readers.some((name) => suites.includes(name))) return []
    if (value === undefined || isDeepStrictEqual(value, defaultValue(key))) return []
    const fix = `${howToSelect(readers)}, or drop ${flagOf(key)}.`
    if (setting.limit) throw new UsageError(`no selected suite would check ${flagOf(key)}. ${fix}`)
    return `${flagOf(key)} is not used: no selected suite reads it. ${fix}`
  })
  const reads = (name: string): boolean => suites.includes(name) && !!traitsOf(name).readsDataset
  const strays = suites.some(reads) ? datasetOwners(settings).filter((name) => !reads(name)) : []
  const strayWarnings = strays.map(
    (name) => `--dataset ${name}=… is not used: no selected suite of that name reads data.`,
  )
  return [...warnings, ...strayWarnings, ...findUnpressed(settings, suites)]
}

function checkScope(scope: string): void {
  const [name = ''] = scope.split(':')
  const graded = knownSuites().filter((suite) => traitsOf(suite).graded)
  if (graded.includes(name)) return
  const example = `${nearest(name, graded) ?? graded[0]}:4k=64`
  throw new UsageError(
    `--suite-parallel takes a graded suite, as in ${example}, and ${name} is none.`,
  )
}

function readersOf({ suite, readBy }: Setting): string[] | undefined {
  return suite ? [suite] : readBy && knownSuites().filter((name) => traitsOf(name)[readBy])
}

function howToSelect(readers: readonly string[]): string {
  const [key] =
    allSettings().find(([, { suite, selects }]) => selects && readers.join() === suite) ?? []
  return key ? `Add ${flagOf(key)}` : `Add ${readers.join(' or ')} to --suites`
}

/** Pressure that some suites take and others do not would otherwise seem to hold for all. */
function findUnpressed(settings: Settings, suites: readonly string[]): string[] {
  const without = suites.filter((name) => traitsOf(name).graded && !traitsOf(name).takesPressure)
  const isAsked = settings.contextPressure !== undefined || settings.contextPressureSweep
  return isAsked && without.length > 0 && suites.some((name) => traitsOf(name).takesPressure)
    ? [`context pressure is not used by ${without.join(', ')}.`]
    : []
}
