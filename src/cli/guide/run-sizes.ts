import type { ServingSettings } from '../../../suites/serving/definition.ts'
import type { ToolCallSettings } from '../../../suites/tool-calls/definition.ts'
import { describeEstimate, estimateOffline } from '../../session/estimate-run.ts'
import { planTarget } from '../../session/plan-target.ts'
import type { Target } from '../../settings/target.ts'
import { plural } from '../../text/format.ts'

type SizeSettings = ServingSettings & ToolCallSettings

export type Focus = 'quality' | 'speed' | 'both'

export const RUN_SIZES = {
  smoke: {
    quality: { short: true },
    speed: { pp: [512], tg: [64] },
  },
  standard: {
    quality: {},
    speed: { concurrency: [1, 4] },
  },
  deep: {
    quality: { suites: ['tool-calls', 'protocol'], hardmode: true, trials: 3 },
    speed: { depth: [0, 4096, 16_384], concurrency: [1, 4, 16] },
  },
} satisfies Record<string, Record<'quality' | 'speed', Partial<SizeSettings>>>

export type RunSize = keyof typeof RUN_SIZES

export function settingsOfSize(size: RunSize, focus: Focus): Partial<SizeSettings> {
  const { quality, speed } = RUN_SIZES[size]
  if (focus === 'quality') return quality
  return focus === 'speed' ? { perfOnly: true, ...speed } : { ...quality, perf: true, ...speed }
}

/** How long a run with these settings would take on the targets together. It contacts none of them. */
export async function describeCost(
  targets: Target[],
  chosen: Partial<SizeSettings>,
): Promise<string> {
  let [count, seconds] = [0, 0]
  for (const { root, settings: own } of targets) {
    const settings = { ...own, ...chosen }
    const { cases } = await planTarget({ settings, root })
    count += cases.length
    seconds += estimateOffline({ cases, settings }).seconds
  }
  return `${plural(count, 'case')}, ${describeEstimate({ seconds, source: 'reference' })}`
}
