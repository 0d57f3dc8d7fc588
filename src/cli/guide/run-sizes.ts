import type { ServingSettings } from '../../../suites/serving/definition.ts'
import { defaultRequestCount, parseShape } from '../../../suites/serving/shape.ts'
import type { ToolCallSettings } from '../../../suites/tool-calls/definition.ts'
import type { Case } from '../../run/case.ts'
import { planTarget } from '../../session/plan-target.ts'
import type { Target } from '../../settings/target.ts'
import { sum } from '../../stats/summary.ts'
import { formatCount, plural } from '../../text/format.ts'

type Settings = ServingSettings & ToolCallSettings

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
} satisfies Record<string, Record<'quality' | 'speed', Partial<Settings>>>

export type RunSize = keyof typeof RUN_SIZES

export function settingsOfSize(size: RunSize, focus: Focus): Partial<Settings> {
  const { quality, speed } = RUN_SIZES[size]
  if (focus === 'quality') return quality
  return focus === 'speed' ? { perfOnly: true, ...speed } : { ...quality, perf: true, ...speed }
}

/** A scenario is two or three requests, each with the tools and the system prompt. */
const SCENARIO = { input: 3300, output: 300 }

/** How much a run with these settings would ask of the targets together. It contacts none of them. */
export async function describeCost(targets: Target[], chosen: Partial<Settings>): Promise<string> {
  const costs: { input: number; output: number }[] = []
  for (const { root, settings: own } of targets) {
    const settings = { ...own, ...chosen } as Settings
    const { cases } = await planTarget({ settings, root })
    costs.push(...cases.map((testCase) => costOf(testCase, settings)))
  }
  const rough = (side: 'input' | 'output'): string =>
    formatCount(Number(sum(costs.map((cost) => cost[side])).toPrecision(2)))
  return `${plural(costs.length, 'case')}, about ${rough('input')} tokens in and ${rough('output')} out`
}

function costOf({ suite, scenario, pressure }: Case, settings: Settings): typeof SCENARIO {
  const shape = suite === 'serving' ? parseShape(scenario) : undefined
  if (!shape?.size) {
    return { ...SCENARIO, input: SCENARIO.input + (pressure ?? 0) * (settings.contextSize ?? 0) }
  }
  const requests = settings.numPrompts ?? defaultRequestCount(shape)
  return { input: requests * (shape.size.pp + shape.size.depth), output: requests * shape.tg }
}
