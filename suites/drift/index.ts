import { digest } from '../../src/digest.ts'
import { InfraError } from '../../src/errors.ts'
import { createFiller, EXCHANGES_PER_ROUND } from '../../src/pressure/filler.ts'
import type { CaseSpec, Verdict } from '../../src/run/case.ts'
import type { PlanContext, Suite } from '../../src/run/suite.ts'
import { formatLength } from '../../src/text/format.ts'
import { costAt, runDepth } from './against-baseline.ts'
import { runSelfCheck } from './against-itself.ts'
import { batchCheck } from './batch-check.ts'
import { cacheCheck } from './cache-check.ts'
import { decodeCheck } from './decode-check.ts'
import { depthsOf } from './defaults.ts'
import type { DriftContext, DriftSettings } from './definition.ts'
import { EarlyVerdict } from './early-verdict.ts'
import { upTo } from './in-turn.ts'
import { createPrompts, PROMPT_COUNT } from './prompts.ts'

/** Raise it when what earlier baselines kept can no longer be compared. */
const VERSION = 1

export const suite: Suite<DriftSettings> = { plan }

async function plan({ settings }: PlanContext<DriftSettings>): Promise<CaseSpec<DriftSettings>[]> {
  const { notes, question } = createPrompts(settings.seed)
  const questions = upTo(PROMPT_COUNT).map((index) => question('revision', index))
  const filler = createFiller(settings.seed).messages(EXCHANGES_PER_ROUND)
  const shared = {
    revision: digest([VERSION, notes, questions, filler]),
    alone: true as const,
    singleTrial: true as const,
    selfChecked: { reruns: 0 },
  }
  const depths = [0, ...new Set(depthsOf(settings))].sort((a, b) => a - b)
  return [
    ...depths.map((depth) => ({
      ...shared,
      scenario:
        depth === 0 ? 'short' : `depth-${formatLength(depth).replaceAll(',', '').toLowerCase()}`,
      title: `keeps its probabilities ${depth === 0 ? 'on short prompts' : `at ${formatLength(depth)} tokens`}`,
      ...costAt(depth, settings),
      // A deeper prompt's time is its prefill, which a repeat does not pay again.
      timesInRecording: depth === 0 ? 3 : undefined,
      run: concluding((context) => runDepth(depth, context)),
    })),
    ...[cacheCheck, batchCheck, decodeCheck].map((check) => ({
      ...shared,
      scenario: check.scenario,
      title: check.title,
      ...check.cost,
      run: concluding((context) => runSelfCheck(check, context)),
    })),
  ]
}

function concluding(run: (context: DriftContext) => Promise<Verdict>): typeof run {
  return (context) => run(context).catch((error) => verdictOf(error, context))
}

function verdictOf(error: unknown, { server, baseline }: DriftContext): Verdict {
  if (error instanceof EarlyVerdict) {
    // As a known failure, it would let every later server pass with nothing to be held against.
    const isUnfit = baseline.recording && error.verdict.outcome === 'fail'
    if (isUnfit)
      throw new InfraError('http-error', `this server cannot be a baseline: ${error.message}`)
    return error.verdict
  }
  const overflows = error instanceof InfraError && error.code === 'context-overflow'
  if (!overflows || server.facts.contextSize !== null) throw error
  return { outcome: 'skipped', message: `this depth was left out: ${error.message}` }
}
