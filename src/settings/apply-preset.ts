import { partsOf } from './preset-registry.ts'
import { allSettings, type Settings, valueOfSetting } from './schema.ts'
import { selectedSuites } from './suite-registry.ts'

/** Puts the preset's suites before the user's, and gives its values to the settings that are not `isSet`. */
export function applyPreset(settings: Settings, isSet: (key: string) => boolean): void {
  const parts = partsOf(settings.preset)
  if (parts.length === 0) return
  // A suite that needs a setting, such as a file, is selected by that setting.
  const waitsForSetting = (name: string): boolean =>
    allSettings().some(([, { suite, selects }]) => selects && suite === name)
  const own = parts.map(({ suite }) => suite).filter((suite) => !waitsForSetting(suite))
  // A suite that the user names runs whole.
  const named = isSet('suites') ? settings.suites : []
  settings.suites = [...new Set([...own, ...settings.suites])]
  for (const { suite, settings: values = {}, unless = '' } of parts) {
    if (named.includes(suite) || !selectedSuites(settings).includes(suite)) continue
    if (valueOfSetting(settings, unless)) continue
    for (const [key, value] of Object.entries(values)) {
      if (!isSet(key)) Reflect.set(settings, key, value)
    }
  }
}
