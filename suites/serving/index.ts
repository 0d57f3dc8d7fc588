import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import type { CaseContext, CaseSpec, Verdict } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { formatCount } from '../../src/text/format.ts'
import type { ServingSettings } from './definition.ts'
import { checkLimitNames } from './limits.ts'
import { type OwnPrompts, ownPromptsOf } from './own-prompts.ts'
import { createEssayPlayer } from './player.ts'
import {
  defaultRequestCount,
  describeShape,
  formatShape,
  parseShape,
  type Shape,
  shapesOf,
} from './shape.ts'
import { timeLoad } from './time-load.ts'
import { ESSAY_TASK, naturalWorkload, ownWorkload } from './workload.ts'

export const suite: Suite<ServingSettings> = {
  plan,
  async describeData(context) {
    const prompts = await ownPromptsOf(context)
    return prompts && { label: prompts.label, hash: prompts.hash }
  },
  createPlayer: async ({ settings }) => createEssayPlayer(settings.seed),
}

async function plan(context: PlanContext<ServingSettings>): Promise<CaseSpec<ServingSettings>[]> {
  const { settings, wanted } = context
  checkLimitNames(settings)
  const prompts = await ownPromptsOf(context)
  const named = wanted?.flatMap(({ scenario }) => parseShape(scenario) ?? []) ?? []
  if (!prompts && named.some(({ size }) => !size)) {
    throw new UsageError('a custom serving case needs its prompts. Give them with --dataset.')
  }
  const shapes = [...shapesOf(settings, prompts !== undefined), ...named]
  const distinct = new Map(shapes.map((shape) => [formatShape(shape), shape]))
  return [...distinct.values()].map((shape) => toSpec(shape, settings, prompts))
}

function toSpec(
  shape: Shape,
  settings: ServingSettings,
  prompts: OwnPrompts | undefined,
): CaseSpec<ServingSettings> {
  const requests = settings.numPrompts ?? defaultRequestCount(shape)
  const source = shape.size ? ESSAY_TASK : prompts?.hash
  return {
    scenario: formatShape(shape),
    title: describeShape(shape),
    revision: digest([source, settings.numPrompts, settings.perfCache]),
    prefill: shape.size && { tokens: requests * (shape.size.pp + shape.size.depth) },
    output: { tokens: (requests * shape.tg) / (shape.concurrency ?? 1) },
    // Whatever `parallel` says, no other case runs beside a timed one.
    alone: true,
    watch: { output_throughput: 'higher', median_ttft_ms: 'lower', median_tpot_ms: 'lower' },
    run: (context) =>
      prompts && !shape.size
        ? timeLoad(shape, ownWorkload(prompts, shape, settings), context)
        : timeNaturalText(shape, context),
  }
}

async function timeNaturalText(
  shape: Shape,
  context: CaseContext<ServingSettings>,
): Promise<Verdict> {
  const { server, settings } = context
  const { size = { pp: 0, depth: 0 }, tg } = shape
  const needed = size.depth + size.pp + tg
  const window = server.facts.contextSize ?? needed
  if (needed > window) {
    const message = `it needs ${formatCount(needed)} tokens, and the window holds ${formatCount(window)}. Lower --pp, --depth or --tg.`
    return { outcome: 'skipped', message }
  }
  return timeLoad(shape, await naturalWorkload({ ...shape, size }, server, settings), context)
}
