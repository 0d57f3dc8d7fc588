import { gate } from './groups/gate.ts'
import { graded } from './groups/graded.ts'
import { isolation } from './groups/isolation.ts'
import { output } from './groups/output.ts'
import { pressure } from './groups/pressure.ts'
import { run } from './groups/run.ts'
import { sampling } from './groups/sampling.ts'
import { selection } from './groups/selection.ts'
import { server } from './groups/server.ts'
import type { Effect, OptionsOf, Setting, SettingTable, ValuesOf } from './setting.ts'

/** The settings under the headings of `--help` and the reference page. Each suite adds its own. */
export const SETTING_GROUPS: Record<string, SettingTable> = {
  Server: server,
  Selection: selection,
  Sampling: sampling,
  Run: run,
  Pressure: pressure,
  Isolation: isolation,
  Gate: gate,
  'Graded suites': graded,
  Output: output,
}

type Core = typeof server &
  typeof selection &
  typeof sampling &
  typeof run &
  typeof pressure &
  typeof isolation &
  typeof gate &
  typeof graded &
  typeof output

/** The settings of no one suite, as a config file gives them. */
export type CoreOptions = OptionsOf<Core>

/** Settings after parsing, with defaults filled in. A suite's own are there too, but typed for it alone. */
export type Settings = ValuesOf<Core>

export function allSettings(): [key: string, setting: Setting][] {
  return Object.values(SETTING_GROUPS).flatMap(Object.entries)
}

export function settingNamed(key: string): Setting | undefined {
  return Object.values(SETTING_GROUPS).find((group) => Object.hasOwn(group, key))?.[key]
}

/** A setting of a suite that is not loaded here counts as one that changes its requests. */
export function affects(key: string, effect: Effect): boolean {
  return settingNamed(key)?.affects?.includes(effect) ?? effect !== 'selection'
}

/** Whether a stored run's value may be used: it is no secret, and names no file, command or address. */
export function isInert(key: string): boolean {
  const found = settingNamed(key)
  return !!found && !found.secret && !/FILE|PATH|DIR|GLOB|URL|COMMAND|WORDS/.test(found.value ?? '')
}

export function defaultValue(key: string): unknown {
  return settingNamed(key)?.schema.safeParse(undefined).data
}

/** The value of a setting that may be a suite's. */
export function valueOfSetting(settings: Partial<Settings>, key: string): unknown {
  return (settings as Record<string, unknown>)[key]
}
