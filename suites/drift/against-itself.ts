import type { CacheMode } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { estimateShift } from '../../src/probabilities/shift.ts'
import type { CaseSpec, Verdict } from '../../src/run/case.ts'
import { type Ask, openAsk, type ScoredReply } from './ask.ts'
import { pathLimitOf } from './defaults.ts'
import type { DriftContext } from './definition.ts'
import type { EarlyVerdict } from './early-verdict.ts'
import { inTurn, upTo } from './in-turn.ts'
import { drawUntilClear, type ShiftMeasurement } from './judge.ts'
import { createPrompts, PROMPT_COUNT, type Prompts } from './prompts.ts'
import { describeFigures, describeMove, recordJudgement } from './report.ts'
import { createWitness, type Witness } from './witness.ts'

export const SELF_TOKENS = 5
const NOISE_PROMPTS = 6

export interface SelfCheckContext {
  context: DriftContext
  prompts: Prompts
  ask: Ask
  witness: Witness
  /** Cold where the engine has a switch for it. A nonce would make it another prompt. */
  cold: CacheMode
  /** Asks in the plainest way: alone, and cold if that can be had. */
  plain(messages: Message[]): Promise<ScoredReply>
}

/** Two ways to one answer, which a sound server computes alike. */
export interface SelfCheck {
  scenario: string
  title: string
  /** Opens the message of a failure. */
  where: string
  advice: string
  /** Of a run that passes. */
  cost: Pick<CaseSpec, 'prefill' | 'output'>
  start(given: SelfCheckContext): Promise<
    Pick<ShiftMeasurement, 'draw' | 'firstDraw'> & {
      /** A skip, if agreement between the two shows nothing. */
      whyUntested?(): EarlyVerdict | undefined | Promise<EarlyVerdict | undefined>
    }
  >
}

export async function openSelfCheck(context: DriftContext): Promise<SelfCheckContext> {
  const ask = await openAsk(context)
  const cold = context.server.engine.cacheSwitch === 'none' ? 'shared' : 'cold'
  const plain: SelfCheckContext['plain'] = (messages) =>
    ask(messages, { tokens: SELF_TOKENS, cache: cold })
  return {
    context,
    prompts: createPrompts(context.settings.seed),
    ask,
    cold,
    plain,
    witness: createWitness(context),
  }
}

export async function runSelfCheck(check: SelfCheck, context: DriftContext): Promise<Verdict> {
  const given = await openSelfCheck(context)
  const { prompts, plain } = given
  const { whyUntested, ...drawing } = await check.start(given)

  // A bare question is too short for most caches, whose faults must not count as noise.
  const repeat = async (index: number): Promise<number[]> => {
    const messages = [prompts.question('noise', index)]
    return divergences((await plain(messages)).positions, (await plain(messages)).positions)
  }
  const limit = pathLimitOf(context.settings)
  const drawn = await drawUntilClear({
    ...drawing,
    allowance: { limit, noise: null },
    prompts: PROMPT_COUNT,
    async allowForNoise() {
      return { limit, noise: estimateShift(await inTurn(upTo(NOISE_PROMPTS), repeat))?.kl ?? null }
    },
  })
  const untested = drawn?.state !== 'moved' && (await whyUntested?.())
  if (untested) throw untested

  const judgement = recordJudgement(context, drawn, limit)
  const figures = describeFigures(judgement)
  if (judgement.state !== 'moved') return { outcome: 'pass', message: `${figures}.` }
  return {
    outcome: 'fail',
    cause: 'changed-probabilities',
    fault: 'changed-probabilities',
    size: judgement.kl,
    finding: `token probabilities that move ${check.where}`,
    message: `${check.where} the probabilities ${describeMove(judgement)}.\n  ${figures}. ${check.advice}`,
  }
}
