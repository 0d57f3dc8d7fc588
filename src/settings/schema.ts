import { z } from 'zod'
import { gate } from './groups/gate.ts'
import { graded } from './groups/graded.ts'
import { isolation } from './groups/isolation.ts'
import { output } from './groups/output.ts'
import { pressure } from './groups/pressure.ts'
import { run } from './groups/run.ts'
import { sampling } from './groups/sampling.ts'
import { selection } from './groups/selection.ts'
import { server } from './groups/server.ts'
import { speed } from './groups/speed.ts'
import { stability } from './groups/stability.ts'
import type { Setting } from './setting.ts'

/** The settings under the headings of `--help` and the reference page. */
export const SETTING_GROUPS: Record<string, Record<string, Setting>> = {
  Server: server,
  Selection: selection,
  Sampling: sampling,
  Run: run,
  Pressure: pressure,
  Isolation: isolation,
  Gate: gate,
  Stability: stability,
  'Graded suites': graded,
  Speed: speed,
  Output: output,
}

const definitions = {
  ...server,
  ...selection,
  ...sampling,
  ...run,
  ...pressure,
  ...isolation,
  ...gate,
  ...stability,
  ...graded,
  ...speed,
  ...output,
}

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
