import { isDeepStrictEqual } from 'node:util'
import { settingDifferences } from '../run/differences.ts'
import type { RunRecord } from '../run/record.ts'
import type { Baseline } from '../run/sections/baseline.ts'
import type { Change } from '../run/sections/gate.ts'
import { affects, allSettings, defaultValue, valueOfSetting } from '../settings/schema.ts'

type Values = Record<string, unknown>

/** The settings that a baseline keeps. Those at their default are left out, but for sampling. */
export function keptSettings(settings: RunRecord['settings']): Values {
  const keys = new Set([...allSettings().map(([key]) => key), ...Object.keys(settings)])
  const kept = [...keys].sort().flatMap((key) => {
    const value = valueOfSetting(settings, key) ?? defaultValue(key)
    const isTold =
      key === 'seed' || key === 'temperature' || !isDeepStrictEqual(value, defaultValue(key))
    return isTold && affects(key, 'baseline') ? [[key, value]] : []
  })
  return Object.fromEntries(kept)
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
  return settingDifferences(baseline.settings, keptSettings(settings), (key) =>
    affects(key, 'gate'),
  )
}
