import { type Command, Option } from 'commander'
import type { z } from 'zod'
import { UsageError } from '../errors.ts'
import { readEnvironment } from '../settings/environment.ts'
import { integer } from '../settings/fields.ts'
import { resolveSettings } from '../settings/resolve.ts'
import { allSettings, SETTING_GROUPS, type Settings, settingNamed } from '../settings/schema.ts'
import { flagOf, type Setting } from '../settings/setting.ts'

/** Gives a command the flags of these settings. Their values stay text for the schema to parse. */
export function addSettingFlags(command: Command, keys?: readonly string[]): Command {
  for (const key of keys ?? allSettings().map(([name]) => name)) {
    const setting = settingNamed(key) as Setting
    const group = Object.keys(SETTING_GROUPS).find((name) => SETTING_GROUPS[name]?.[key])
    const names = [setting.alias, flagOf(key)].filter(Boolean).join(', ')
    const value = setting.value?.replace(/^[^[].*/, '<$&>')
    const option = new Option(value ? `${names} ${value}` : names, describe(setting))
    // `--no-think` is the setting `noThink`, not the negation of a `--think`.
    option.negate = false
    option.hideHelp(setting.hidden === true)
    command.addOption(keys ? option : option.helpGroup(`${group}:`))
  }
  return command
}

/** The settings among a command's parsed options. */
export function settingFlags(options: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(options).filter(([key]) => settingNamed(key)))
}

/** Settings from flags and the environment, for a subcommand that reads no config file. */
export function settingsFrom(options: Record<string, unknown>): Settings {
  const environment = readEnvironment(process.cwd())
  return resolveSettings({ name: 'default', flags: settingFlags(options), environment }).settings
}

export function addPortFlag(command: Command): Command {
  const port = numberParser('--port', integer(0, 65_535))
  return command.option('--port <N>', 'The port, or 0 for any free one.', port, 0)
}

/** Reads the value of a flag that is no setting. */
export function numberParser(flag: string, field: z.ZodType<number>): (value: string) => number {
  return (value) => {
    const { data, error } = field.safeParse(value)
    if (error) throw new UsageError(`${flag} cannot be "${value}". ${error.issues[0]?.message}`)
    return data
  }
}

export function defaultOf({ schema }: Setting): string | undefined {
  const { data } = schema.safeParse(undefined)
  return data === undefined || data === false ? undefined : [data].flat().join(' ') || undefined
}

function describe(setting: Setting): string {
  const value = defaultOf(setting)
  return value === undefined ? setting.description : `${setting.description} (default: ${value})`
}
