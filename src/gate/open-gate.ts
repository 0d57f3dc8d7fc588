import { resolve } from 'node:path'
import { UsageError } from '../errors.ts'
import { untrialledId } from '../run/case-id.ts'
import type { Plan } from '../run/plan.ts'
import type { Baseline, GateCriteria } from '../run/sections/baseline.ts'
import { valueOfSetting } from '../settings/schema.ts'
import { publicSettings } from '../settings/secrets.ts'
import { type Target, toFlag } from '../settings/target.ts'
import { readBaseline, readBaselineIfAny } from './baseline-file.ts'
import { whyNotBeside } from './record-baseline.ts'

interface OpenedGate {
  /** With the baseline's window, where that is pinned. */
  target: Target
  /** `undefined` when single failures decide. */
  standard: GateCriteria | undefined
}

/** Reads what a target is held against. Whatever is wrong with that shows before any request. */
export function openGate(target: Target, plan: Plan, filtered: boolean): OpenedGate {
  const { baseline: file, update, minScore } = target.settings
  if (!file) {
    if (update) throw new UsageError('--update needs the file to write. Give --baseline FILE.')
    return { target, standard: minScore === undefined ? undefined : { minScore } }
  }
  const path = resolve(target.root, file)
  if (!update) {
    const baseline = readBaseline(path)
    return { target: pinWindow(target, baseline), standard: { baseline, minScore, filtered } }
  }

  const kept = readBaselineIfAny(path)
  const standard = { update: { file, filtered, previous: kept } }
  if (!kept || !filtered) return { target, standard }
  const ids = plan.cases.map(({ id }) => id)
  const pinned = coversPressure(kept, ids) ? target : pinWindow(target, kept)
  const settings = publicSettings(pinned.settings)
  const conflict = whyNotBeside(kept, { settings, datasets: plan.datasets }, ids)
  if (conflict) throw new UsageError(conflict)
  return { target: pinned, standard }
}

function coversPressure({ cases }: Baseline, ids: readonly string[]): boolean {
  const replaced = new Set(ids.map(untrialledId))
  return Object.keys(cases).every((id) => !id.includes('@') || replaced.has(id))
}

/** Servers pick their window from the memory that is free, and the levels must not move with it. */
function pinWindow(target: Target, baseline: Baseline): Target {
  const { pinnedContextSize: contextSize, pinnedCacheBlock: cacheBlock = 1 } = baseline
  if (contextSize === null) return target
  const pins = Object.entries({ contextSize, cacheBlock }).filter(
    ([key]) => valueOfSetting(target.settings, key) === undefined,
  )
  return {
    ...target,
    settings: { ...target.settings, ...Object.fromEntries(pins) },
    rerunFlags: [...target.rerunFlags, ...pins.flatMap(([key, value]) => toFlag(key, value))],
  }
}
