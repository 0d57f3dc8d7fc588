import { z } from 'zod'
import { InfraError } from '../../../src/errors.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { formatCount } from '../../../src/text/format.ts'
import {
  type Blame,
  blame,
  checkPlainRequests,
  lacking,
  type Trouble,
  troubleOfError,
  withSign,
} from './attempt.ts'
import {
  type AskedTurn,
  type Asking,
  type GrowingConversation,
  startConversation,
} from './conversation.ts'
import { createClimbTimer } from './depth-speed.ts'
import { counting, sendForTime } from './pace.ts'
import { visibleText } from './questions.ts'
import { type Rung, rungsOf } from './rungs.ts'
import { CARD_SAMPLING } from './traits.ts'

/** What is checked on the way up, with the words for its loss. */
const SKILLS = {
  repeat: 'Answers go wrong',
  recall: 'The start of the prompt is lost',
  call: 'Tool calls go wrong',
  crowded: 'Sampled answers beside short requests go wrong',
}
type Skill = keyof typeof SKILLS

/** The deepest rung that was served, and by skill the deepest up to which it never failed. */
const keptSchema = z.object({ served: z.number(), reach: z.record(z.string(), z.number()) })
type Reach = z.infer<typeof keptSchema>

/** A skill is gone when all of these tries fail. With two wrong of three, the model is at its limit. */
const [TRIES, TRIES_TO_GO_ON] = [6, 3]
/** Right rungs before a sudden fall, for that to be the server's with no baseline to say so. */
const RUNGS_TO_TRUST = 4
const CALLS_FROM = 32_768

interface Climb {
  context: CaseContext
  conversation: GrowingConversation
  past: Reach | undefined
  now: Reach
  /** The skills that the model itself has run out of. */
  spent: Set<Skill>
  rungs: readonly Rung[]
}

export async function runDepth(context: CaseContext): Promise<Verdict> {
  const { contextSize } = context.server.facts
  const past = keptSchema.safeParse(context.baseline.kept[0]).data

  const rungs = rungsOf(contextSize)
  const conversation = startConversation(context, 'depth')
  const now: Reach = { served: 0, reach: {} }
  const climb: Climb = { context, conversation, past, now, spent: new Set(), rungs }
  const timer = await createClimbTimer(context, conversation)
  for (const rung of rungs) {
    // Without a cache each check costs the whole prompt, so only the telling ones are made.
    if (!timer.isCached() && !rung.past && !rung.isTop) continue
    const turn = await conversation.ask(context, { to: rung.tokens })
    const sound = await checkServed(climb, rung, turn)
    if ('verdict' in sound) {
      if (sound.verdict) return sound.verdict
      break
    }
    if (!(await timer.time(rung, sound))) break
    const lost = await checkSkills(climb, rung, sound, timer.isCached())
    if (lost) return blame(context, lost)
    now.served = rung.tokens
    context.baseline.keep(now)
  }
  context.metrics.depthReached = conversation.tokens()
  describeGaps(climb)
  return (await timer.finish()) ?? { outcome: 'pass' }
}

function describeGaps({ context, now, spent, rungs }: Climb): void {
  const isShort = now.served < (rungs.at(-1)?.tokens ?? 0)
  if (isShort || context.server.facts.contextSize === null) {
    const why = isShort ? '' : ', as the server does not tell its window (give --context-size)'
    context.uncovered(`prompts past ${formatCount(now.served)} tokens${why}`)
  }
  const [skill] = spent
  if (skill) {
    const reach = formatCount(now.reach[skill] ?? 0)
    context.uncovered(`wrong answers past ${reach} tokens, where the model itself slips`)
  }
}

function whereOf(rung: Rung, lastGood: number): string {
  const isSharp = rung.past && lastGood > 0.9 * rung.past
  if (isSharp) return `in prompts past ${formatCount(rung.past ?? 0)} tokens`
  const from = lastGood > 0 ? `, and not of ${formatCount(lastGood)}` : ''
  return `in prompts of ${formatCount(rung.tokens)} tokens${from}`
}

/** What no model explains: an error, a flood of one character, or a prompt that was cut. */
function faultOf({ trouble, tokens, planned, earlierTokens }: AskedTurn): Trouble | undefined {
  if (trouble?.isServers || trouble?.outcome === 'error') return trouble
  const isCut = earlierTokens > 0 && tokens - earlierTokens < (planned - earlierTokens) / 2 - 64
  if (!isCut) return undefined
  const message = `the server counted ${formatCount(tokens)} tokens of a prompt of about ${formatCount(planned)}, so it cut the prompt silently.`
  const cut = troubleOfError(new InfraError('prompt-truncated', message))
  return { ...cut, sign: { is: 'prompt-tokens', min: Math.round((tokens + planned) / 2) } }
}

/** Gives a turn that was served at this rung, or else ends the climb. */
async function checkServed(
  { context, conversation, past, now }: Climb,
  rung: Rung,
  first: AskedTurn,
): Promise<AskedTurn | { verdict: Verdict | undefined }> {
  const trouble = faultOf(first)
  if (!trouble) return first
  const broken = await checkPlainRequests(context)
  if (!broken) {
    const second = await conversation.askAgain(context)
    if (!faultOf(second)) {
      context.warn(`a long prompt failed once (${trouble.cause}), and passed when it was repeated`)
      return second
    }
  }
  const workedBefore = rung.tokens <= (past?.served ?? 0)
  const isLimit = !trouble.isServers || trouble.cause === 'prompt-truncated'
  if (isLimit && !workedBefore) {
    context.warn(`the climb ended at ${formatCount(rung.tokens)} tokens: ${trouble.message}`)
    return { verdict: undefined }
  }
  const trigger = broken
    ? `once a conversation has grown to ${formatCount(rung.tokens)} tokens, and the server then fails every request`
    : whereOf(rung, now.served)
  return {
    verdict: await blame(context, {
      ...{ trouble, workedBefore, requests: withSign({ ...first, trouble }) },
      trigger: broken && now.served === 0 ? undefined : trigger,
    }),
  }
}

async function checkSkills(
  climb: Climb,
  rung: Rung,
  turn: AskedTurn,
  isCached: boolean,
): Promise<Blame | undefined> {
  const { context, conversation, rungs } = climb
  const ask = (asking?: Asking) => () => conversation.ask(context, asking)
  async function askInCompany(): Promise<AskedTurn> {
    const company = [1, 101].map((from) =>
      sendForTime(context, counting(from), 16, { burst: false }),
    )
    const asked = conversation.ask(context, { extraBody: CARD_SAMPLING.thinking })
    await Promise.allSettled([asked, ...company])
    return asked
  }
  const isCallRung = rung === rungs[0] || rung.isTop || (rung.past ?? 0) >= CALLS_FROM
  return (
    (await checkSkill(climb, rung, 'repeat', ask(), turn)) ??
    (await checkSkill(climb, rung, 'recall', ask(), turn)) ??
    (isCallRung && (isCached || rung.tokens < 2 * CALLS_FROM)
      ? await checkSkill(climb, rung, 'call', ask({ asCall: true }))
      : undefined) ??
    (rung.isTop && isCached ? await checkSkill(climb, rung, 'crowded', askInCompany) : undefined)
  )
}

function troubleIn(turn: AskedTurn, skill: Skill): Trouble | undefined {
  const { exchange, trouble, expected } = turn
  if (!exchange || trouble?.isServers) return trouble
  const code = expected[skill === 'recall' ? 1 : 0] ?? ''
  const said = visibleText(exchange)
  if (said.includes(code) && (skill !== 'call' || exchange.reply.calls.length > 0)) return undefined
  const isDefect = trouble && trouble.cause !== 'wrong-behaviour'
  return isDefect ? trouble : { ...lacking([code], said), effect: SKILLS[skill] }
}

/**
 * Every model gets worse with depth, and slowly. So a loss is the server's only when the baseline
 * went deeper, or when a flawless model fails every try a few tokens past a power of two.
 */
async function checkSkill(
  { context, past, now, spent, rungs }: Climb,
  rung: Rung,
  skill: Skill,
  ask: () => Promise<AskedTurn>,
  given?: AskedTurn,
): Promise<Blame | undefined> {
  if (spent.has(skill) || (skill === 'crowded' && spent.has('repeat'))) return undefined
  const at = rungs.indexOf(rung)
  const lastGood = now.reach[skill] ?? 0
  const workedBefore = (past?.reach[skill] ?? 0) >= (rungs[at + 1] ?? rung).tokens
  const isSudden = at >= RUNGS_TO_TRUST && lastGood > 0.9 * (rung.past ?? Number.POSITIVE_INFINITY)

  const first = given ?? (await ask())
  const trouble = troubleIn(first, skill)
  const tries = [trouble]
  // No deeper rung vouches for the top one, so a baseline tries that more often.
  const least = trouble || (rung.isTop && context.baseline.recording) ? TRIES_TO_GO_ON : 1
  const isAtFault = (): boolean =>
    tries.every(Boolean) && (workedBefore || isSudden || tries.every((one) => one?.isServers))
  while (tries.length < (isAtFault() ? TRIES : least)) tries.push(troubleIn(await ask(), skill))

  if (trouble && isAtFault()) {
    const requests = withSign({ ...first, trouble })
    return { trouble, trigger: whereOf(rung, lastGood), workedBefore, requests }
  }
  if (tries.slice(1).some(Boolean)) spent.add(skill)
  else now.reach[skill] = rung.tokens
  return undefined
}
