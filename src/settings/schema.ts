import { z } from 'zod'
import { output } from './groups/output.ts'
import { pressure } from './groups/pressure.ts'
import { run } from './groups/run.ts'
import { sampling } from './groups/sampling.ts'
import { selection } from './groups/selection.ts'
import { server } from './groups/server.ts'
import type { Setting } from './setting.ts'

/** The settings under the headings of `--help` and the reference page. */
export const SETTING_GROUPS: Record<string, Record<string, Setting>> = {
  Server: server,
  Selection: selection,
  Sampling: sampling,
  Run: run,
  Pressure: pressure,
  Output: output,
}

const definitions = { ...server, ...selection, ...sampling, ...run, ...pressure, ...output }

export type SettingKey = keyof typeof definitions
type Shape = { [Key in SettingKey]: (typeof definitions)[Key]['schema'] }

export const SETTINGS: Record<SettingKey, Setting> = definitions
export const SETTING_KEYS = Object.keys(definitions) as SettingKey[]

export const settingsSchema = z.strictObject(
  Object.fromEntries(SETTING_KEYS.map((key) => [key, SETTINGS[key].schema])) as Shape,
)

/** Settings as a config file gives them. */
export type TargetOptions = z.input<typeof settingsSchema>

/** Settings after parsing, with defaults filled in. */
export type Settings = z.output<typeof settingsSchema>
