import { isDeepStrictEqual } from 'node:util'
import { defaultValue, settingDifferences } from '../run/differences.ts'
import type { RunRecord } from '../run/record.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { Change } from '../run/sections/gate.ts'
import { SETTING_GROUPS, SETTING_KEYS, SETTINGS } from '../settings/schema.ts'

type Values = Record<string, unknown>

/** They may differ from a baseline's: paths count by their content, and the rest is only shown. */
const FREE: readonly string[] = [
  ...Object.keys(SETTING_GROUPS.Server ?? {}).filter((key) => key !== 'api'),
  'include',
  'dataset',
  'corpus',
  'soakFile',
  'harborTasks',
  'harborArgs',
  'cache',
  'contextSize',
  'noWarmup',
  'parallel',
  'strict',
  'perfMax',
  'perfMin',
]

/** A baseline is committed and shared, and these say only where things are on one machine. */
const LOCAL: readonly string[] = [
  'baseUrl',
  'metricsUrl',
  'include',
  'dataset',
  'corpus',
  'soakFile',
]

/** The settings that a baseline keeps. Those at their default are left out, but for sampling. */
export function keptSettings(settings: RunRecord['settings']): Values {
  const keys = SETTING_KEYS.filter((key) => {
    if (LOCAL.includes(key) || !(SETTINGS[key].shapesCases || key === 'parallel')) return false
    const value = settings[key] ?? defaultValue(key)
    return key === 'seed' || key === 'temperature' || !isDeepStrictEqual(value, defaultValue(key))
  })
  return Object.fromEntries(keys.sort().map((key) => [key, settings[key] ?? defaultValue(key)]))
}

/** What served a run, less the address and what is unknown. */
export function keptServer({ server, launch }: Pick<RunRecord, 'server' | 'launch'>) {
  const { engine, version, model, modelSource, fingerprint } = server
  const facts = {
    engine,
    version,
    model,
    modelSource,
    fingerprint,
    window: server.reportedContextSize,
    command: launch?.command,
    container: launch?.recipe?.container,
  }
  const known = Object.entries(facts).filter(([, value]) => value !== null && value !== undefined)
  return Object.fromEntries(known) as Baseline['server']
}

/** The differences that make a run's requests other ones than the baseline's. */
export function samplingDifferences(baseline: Baseline, settings: RunRecord['settings']): Change[] {
  return settingDifferences(baseline.settings, keptSettings(settings), (key) => !FREE.includes(key))
}
