import type { CacheMode } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import { divergences } from '../../src/probabilities/divergence.ts'
import { estimateShift } from '../../src/probabilities/shift.ts'
import type { Verdict } from '../../src/run/case.ts'
import { type Ask, openAsk, type Reading, skip } from './ask.ts'
import { limitOf } from './defaults.ts'
import type { DriftContext } from './definition.ts'
import { inTurn, upTo } from './in-turn.ts'
import { type Experiment, judge } from './judge.ts'
import { createPrompts, type Prompts } from './prompts.ts'
import { describeFigures, describeMove, recordJudgement } from './report.ts'

export const SELF_TOKENS = 5
export const SELF_PROMPTS = 16
const NOISE_PROMPTS = 6

export interface SelfCheckContext {
  context: DriftContext
  prompts: Prompts
  ask: Ask
  /** Cold where the engine has a switch for it. A nonce would make it another prompt. */
  cold: CacheMode
  /** Asks in the plainest way: alone, and cold if that can be had. */
  plain(messages: Message[]): Promise<Reading>
}

/** Two ways to one answer, which a sound server computes alike. */
export interface SelfCheck {
  scenario: string
  title: string
  /** Opens the message of a failure. */
  where: string
  advice: string
  start(given: SelfCheckContext): Promise<{
    draw: Experiment['draw']
    /** Why agreement between the two shows nothing, if it does not. */
    whyUntested?(): string | undefined
  }>
}

export async function runSelfCheck(check: SelfCheck, context: DriftContext): Promise<Verdict> {
  const prompts = createPrompts(context.settings.seed)
  const ask = await openAsk(context)
  const cold = context.server.engine.cacheSwitch === 'none' ? 'shared' : 'cold'
  const plain: SelfCheckContext['plain'] = (messages) =>
    ask(messages, { tokens: SELF_TOKENS, cache: cold })
  const { draw, whyUntested } = await check.start({ context, prompts, ask, cold, plain })

  // A bare question is too short for most caches, whose faults must not count as noise.
  const repeat = async (index: number): Promise<number[]> => {
    const messages = [prompts.question('noise', index)]
    return divergences((await plain(messages)).positions, (await plain(messages)).positions)
  }
  const drawn = await judge({
    limit: limitOf(context.settings),
    prompts: SELF_PROMPTS,
    draw,
    noise: async () => estimateShift(await inTurn(upTo(NOISE_PROMPTS), repeat))?.kl ?? null,
  })
  const untested = drawn?.state !== 'moved' && whyUntested?.()
  if (untested) throw skip(untested)

  const judgement = recordJudgement(context, drawn)
  const figures = describeFigures(judgement)
  if (judgement.state !== 'moved') return { outcome: 'pass', message: `${figures}.` }
  return {
    outcome: 'fail',
    cause: 'changed-probabilities',
    fault: 'changed-probabilities',
    finding: `token probabilities that move ${check.where}`,
    message: `${check.where} the probabilities ${describeMove(judgement)}.\n  ${figures}. ${check.advice}`,
  }
}
