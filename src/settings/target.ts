import { isRecord } from '../json.ts'
import type { ResolvedSettings } from './resolve.ts'
import { affects, type Settings, settingNamed, valueOfSetting } from './schema.ts'
import { publicSettings } from './secrets.ts'
import { flagOf } from './setting.ts'

/** One server under test, with everything needed to run it. It is plain JSON. */
export interface Target {
  name: string
  /** The folder that relative paths in the settings start from. */
  root: string
  settings: Settings
  /** Flags that make `tool-eval` run this target the same way again. They hold no secret. */
  rerunFlags: string[]
}

/** `configFlags` select the target in its config file, and are empty when there is none. */
export function createTarget(
  name: string,
  root: string,
  { settings, overridden }: ResolvedSettings,
  configFlags: string[],
): Target {
  const shown = publicSettings(settings)
  // A hidden address is left for the reader's own environment to supply.
  if (settings.redactUrl) delete shown.baseUrl
  const flags = overridden
    .filter((key) => affects(key, 'rerun'))
    .flatMap((key) => toFlag(key, valueOfSetting(shown, key)))
  return { name, root, settings, rerunFlags: [...configFlags, ...flags] }
}

/** The words that give a setting this value on the command line. */
export function toFlag(key: string, value: unknown): string[] {
  if (value === undefined || value === false) return []
  if (value === true) return [flagOf(key)]
  if (!settingNamed(key)?.value?.endsWith('...')) {
    const text = Array.isArray(value) ? value.join('-') : value
    return [flagOf(key), isRecord(text) ? JSON.stringify(text) : String(text)]
  }
  const items = isRecord(value)
    ? Object.entries(value).map(([name, content]) => `${name}=${content}`)
    : [value].flat().map(String)
  return [flagOf(key), ...items]
}
