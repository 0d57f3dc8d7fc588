import { UsageError } from '../errors.ts'
import { partsOf } from './preset-registry.ts'
import {
  allSettings,
  SETTING_GROUPS,
  type Settings,
  settingNamed,
  valueOfSetting,
} from './schema.ts'
import type { SettingInfo, SettingTable } from './setting.ts'
import type { MetricReport, Traits } from './traits.ts'

/** What is known of a suite before its code is loaded. */
export interface SuiteInfo<Own extends SettingTable = SettingTable> {
  /** Lower-case letters, digits and hyphens. It starts each case id. */
  name: string
  traits?: Traits
  /** Its own settings, by their config keys. Flags, variables and help derive from them. */
  settings?: Own
  report?: MetricReport
}

const known = new Map<string, SuiteInfo>()

/** Makes a suite's name, traits and settings known. The first suite is the default one. */
export function registerSuite(info: SuiteInfo): void {
  const { name, settings = {} } = info
  const entries = Object.entries(settings)
  const [taken] =
    entries.find(([key]) => settingNamed(key) && settingNamed(key)?.suite !== name) ?? []
  if (taken) throw new UsageError(`there is a setting ${taken} already. Rename the one of ${name}.`)
  known.set(name, info)
  if (entries.length === 0) return
  SETTING_GROUPS[`Suite ${name}`] = Object.fromEntries(
    entries.map(([key, setting]) => [key, { ...setting, suite: name }]),
  )
}

export const knownSuites = (): string[] => [...known.keys()]

export const defaultSuite = (): string => knownSuites()[0] ?? ''

/** A suite's traits as a run recorded them. A record without any gets those of today's suite. */
export function traitsOf(suite: string, record?: { traits?: Record<string, Traits> }): Traits {
  return record?.traits?.[suite] ?? known.get(suite)?.traits ?? {}
}

export const reportOf = (suite: string): MetricReport => known.get(suite)?.report ?? {}

/** The suites that settings of their own select in this way. */
export function suitesSelecting(how: SettingInfo['selects'], settings: Settings): string[] {
  return allSettings().flatMap(([key, { selects, suite = '' }]) =>
    selects === how && valueOfSetting(settings, key) ? [suite] : [],
  )
}

/** Those that a setting adds come last, since a run's score is that of its first suite. */
export function selectedSuites(settings: Settings): string[] {
  const only = suitesSelecting('only', settings)
  const added = (['instead', 'also'] as const).flatMap((how) => suitesSelecting(how, settings))
  // A preset's suite that needs a setting, such as a file, is selected by that setting alone.
  const preset = partsOf(settings.preset)
    .map(({ suite }) => suite)
    .filter((name) => !allSettings().some(([, { suite, selects }]) => selects && suite === name))
  return [...new Set(only.length > 0 ? only : [...preset, ...settings.suites, ...added])]
}
