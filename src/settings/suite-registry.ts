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

/** What the core may know of a suite. It never goes by a suite's name. */
export interface Traits {
  /** Its cases are samples, so the gate judges their mean and not each one. */
  graded?: boolean
  /** Its cases measure speed. */
  timed?: boolean
  /** Its cases have a `length`, by which the scores are grouped. */
  byLength?: boolean
  /** Its cases run at each pressure level. */
  takesPressure?: boolean
  /** It reads `--dataset`. */
  readsDataset?: boolean
  /** Its requests offer tools, so a server with tool calls turned off is refused at once. */
  needsTools?: boolean
  /** Its prompts come from a user's logs. What CI publishes holds no text of its cases. */
  private?: boolean
  /** The longest length that scores above this is reported as the effective one. */
  effectiveAbove?: number
}

export type Trait = keyof Traits

const known = new Map<string, Traits>()

/** Makes a suite's name, traits and settings known. The first suite is the default one. */
export function registerSuite(name: string, traits: Traits = {}, own: SettingTable = {}): void {
  const entries = Object.entries(own)
  const [taken] =
    entries.find(([key]) => settingNamed(key) && settingNamed(key)?.suite !== name) ?? []
  if (taken) throw new UsageError(`there is a setting ${taken} already. Rename the one of ${name}.`)
  known.set(name, traits)
  if (entries.length === 0) return
  SETTING_GROUPS[`Suite ${name}`] = Object.fromEntries(
    entries.map(([key, setting]) => [key, { ...setting, suite: name }]),
  )
}

export const knownSuites = (): string[] => [...known.keys()]

export const defaultSuite = (): string => knownSuites()[0] ?? ''

/** A suite's traits as a run recorded them. A record without any gets those of today's suite. */
export function traitsOf(suite: string, record?: { traits?: Record<string, Traits> }): Traits {
  return record?.traits?.[suite] ?? known.get(suite) ?? {}
}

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
