import { partsOf } from './preset-registry.ts'
import { type Settings, valueOfSetting } from './schema.ts'
import { selectedSuites } from './suite-registry.ts'

/** Gives a preset's values to the settings that are not `isSet`. A suite in `suites` runs whole. */
export function applyPreset(settings: Settings, isSet: (key: string) => boolean): void {
  const parts = partsOf(settings.preset)
  if (!isSet('suites')) {
    settings.suites = settings.suites.filter((name) => parts.every(({ suite }) => suite !== name))
  }
  for (const { suite, settings: values = {}, unless = '' } of parts) {
    if (settings.suites.includes(suite) || !selectedSuites(settings).includes(suite)) continue
    if (valueOfSetting(settings, unless)) continue
    for (const [key, value] of Object.entries(values)) {
      if (!isSet(key)) Reflect.set(settings, key, value)
    }
  }
}
