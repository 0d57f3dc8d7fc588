import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import { isServingOthers } from '../../../src/speed/interference.ts'
import { judgeSpeed, type SpeedSample, verdictOfSpeed } from '../../../src/speed/judge-speed.ts'
import { formatCount } from '../../../src/text/format.ts'
import type { AskedTurn, GrowingConversation } from './conversation.ts'
import {
  counting,
  paceOf,
  readCounters,
  repeat,
  SAMPLE_TOKENS,
  timeLatency,
  timePrefill,
  timeWriting,
  withAcceptance,
} from './pace.ts'
import type { Rung } from './rungs.ts'

/** Under this, the size of a cache's blocks decides the share that is reused. */
const CACHE_FROM = 15_000
/** A shorter stretch is mostly the block that is read again. */
const PREFILL_FROM = 3000
/** What a second look at one rung may prefill, unless one sample is more. */
const SECOND_LOOK_TOKENS = 40_000
/** A server that accepted this share of its drafts, and then under a tenth of that, has lost them. */
const [DRAFTS_AT_WORK, DRAFTS_LOST] = [0.2, 0.1]

/** Reads the speeds off the turns that the climb sends anyway. */
export interface ClimbTimer {
  /** Whether the next turn can be expected to reuse the conversation. */
  isCached(): boolean
  /** False when the cache has regressed, which makes the rest of the climb too dear. */
  time(rung: Rung, turn: AskedTurn): Promise<boolean>
  finish(): Promise<Verdict | undefined>
}

export async function createClimbTimer(
  context: CaseContext,
  conversation: GrowingConversation,
): Promise<ClimbTimer> {
  const pace = await paceOf(context)
  const isShared = await isServingOthers(context)
  const acceptance = async (): Promise<number | undefined> => {
    const writing = { tokens: SAMPLE_TOKENS, latencyMs: 0 }
    const send = () => timeWriting(context, [counting(), counting(101)], writing)
    return (await withAcceptance(context, send)).acceptance
  }
  let accepted = (await readCounters(context))?.acceptedTokens
  const acceptanceBefore = accepted && !isShared ? await acceptance() : undefined
  let lastAccepting: Rung | undefined
  let top: Rung | undefined
  let misses = 0

  const reuseOf = ({ hit, earlierTokens }: AskedTurn): SpeedSample | undefined =>
    hit === null ? undefined : { value: Math.min(1, hit / earlierTokens) }
  function prefillOf({ exchange, tokens, earlierTokens, hit }: AskedTurn): SpeedSample | undefined {
    const isMiss = hit !== null && hit < earlierTokens / 2
    return pace && exchange && !isMiss
      ? timePrefill(exchange, tokens - earlierTokens, pace)
      : undefined
  }
  const hasRegressed = (kind: string): boolean =>
    context.speed.some((figure) => figure.kind === kind && figure.change === 'regressed')

  async function judge(kind: 'cache' | 'prefill', rung: Rung, turn: AskedTurn): Promise<void> {
    const read = kind === 'cache' ? reuseOf : prefillOf
    const cost = kind === 'cache' ? turn.tokens : turn.tokens - turn.earlierTokens
    const sample = read(turn)
    await judgeSpeed(context, {
      ...{ kind, depth: rung.tokens, width: 1, samples: sample ? [sample] : [] },
      // One stretch that is confirmed to be slow vouches for the deeper ones.
      looks: hasRegressed(kind) ? 0 : Math.min(5, Math.ceil(SECOND_LOOK_TOKENS / cost)),
      again: async () => read(await conversation.askAgain(context)),
    })
  }

  async function judgeDecoding(depth: number): Promise<void> {
    if (!pace) return
    const { options } = conversation
    const request = conversation.followedBy(counting().messages)
    const latencyMs = await timeLatency(context, request, { tries: 2, options })
    const take = async (tokens: number) =>
      (await timeWriting(context, [request], { tokens, latencyMs, options })).sample
    const { recording } = context.baseline
    const samples = await repeat(recording ? 3 : 1, () => take(SAMPLE_TOKENS))
    const again = () => take(SAMPLE_TOKENS)
    // Where reading the prompt again takes longer than the reply, the difference is mostly noise.
    if (samples.some(({ ms = 0 }) => ms < latencyMs / 2)) return
    await judgeSpeed(context, { kind: 'decode', depth, width: 1, looks: 5, samples, again })
  }

  async function checkDrafts(): Promise<Verdict | undefined> {
    if (!acceptanceBefore || acceptanceBefore < DRAFTS_AT_WORK) return undefined
    let after = 0
    for (let look = 0; look < 3; look++) {
      after = (await acceptance()) ?? 0
      if (after > DRAFTS_LOST * acceptanceBefore) return undefined
    }
    const [from, to] = [acceptanceBefore, after].map((share) => `${Math.round(100 * share)}%`)
    const length = lastAccepting?.past ?? lastAccepting?.tokens ?? 0
    return {
      outcome: 'fail',
      cause: 'slower',
      finding: `drafts are no longer accepted after one prompt past ${formatCount(length)} tokens`,
      message: `on the same short prompts, acceptance of drafts fell from ${from} before the long prompts to ${to} after them. Restart the server to get its speed back.`,
    }
  }

  return {
    isCached: () => misses < 2,
    async time(rung, turn) {
      if (turn.earlierTokens >= CACHE_FROM / 2) misses = turn.hit === 0 ? misses + 1 : 0
      if (rung.isTop) top = rung
      if (isShared) return true
      if (acceptanceBefore) {
        const count = (await readCounters(context))?.acceptedTokens
        if (count !== accepted) lastAccepting = rung
        accepted = count
      }
      if (turn.earlierTokens >= CACHE_FROM) await judge('cache', rung, turn)
      if (hasRegressed('cache')) return false
      const isStretch = turn.tokens - turn.earlierTokens >= PREFILL_FROM && !rung.past
      if (isStretch) await judge('prefill', rung, turn)
      return true
    },
    async finish() {
      if (top && misses === 0) await judgeDecoding(top.tokens)
      const first = context.speed.find(({ change }) => change === 'regressed')
      return (await checkDrafts()) ?? verdictOfSpeed(context, [first])
    },
  }
}
