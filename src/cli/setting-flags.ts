import { type Command, Option } from 'commander'
import { readEnvironment } from '../settings/environment.ts'
import { resolveSettings } from '../settings/resolve.ts'
import {
  SETTING_GROUPS,
  SETTING_KEYS,
  SETTINGS,
  type SettingKey,
  type Settings,
} from '../settings/schema.ts'
import { flagOf, type Setting } from '../settings/setting.ts'

/** Gives a command the flags of these settings. Their values stay text for the schema to parse. */
export function addSettingFlags(
  command: Command,
  keys: readonly SettingKey[] = SETTING_KEYS,
): Command {
  for (const key of keys) {
    const setting = SETTINGS[key]
    const group = Object.keys(SETTING_GROUPS).find((name) => SETTING_GROUPS[name]?.[key])
    const names = [setting.alias, flagOf(key)].filter(Boolean).join(', ')
    const value = setting.value?.replace(/^[^[].*/, '<$&>')
    const option = new Option(value ? `${names} ${value}` : names, describe(setting))
    // `--no-think` is the setting `noThink`, not the negation of a `--think`.
    option.negate = false
    command.addOption(keys === SETTING_KEYS ? option.helpGroup(`${group}:`) : option)
  }
  return command
}

/** The settings among a command's parsed options. */
export function settingFlags(options: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    SETTING_KEYS.filter((key) => key in options).map((key) => [key, options[key]]),
  )
}

/** Settings from flags and the environment, for a subcommand that reads no config file. */
export function settingsFrom(options: Record<string, unknown>): Settings {
  const environment = readEnvironment(process.cwd())
  return resolveSettings({ name: 'default', flags: settingFlags(options), environment }).settings
}

export function defaultOf({ schema }: Setting): string | undefined {
  const { data } = schema.safeParse(undefined)
  return data === undefined || data === false ? undefined : [data].flat().join(' ')
}

function describe(setting: Setting): string {
  const value = defaultOf(setting)
  return value === undefined ? setting.description : `${setting.description} (default: ${value})`
}
