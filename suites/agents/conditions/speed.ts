import { allEnded } from '../../../src/all-ended.ts'
import type { SendOptions } from '../../../src/client/client.ts'
import { durationOf } from '../../../src/client/duration.ts'
import type { CaseContext, Verdict } from '../../../src/run/case.ts'
import type { SentRequest } from '../../../src/run/request-log.ts'
import type { JudgedFigure } from '../../../src/run/sections/speed.ts'
import { isServingOthers } from '../../../src/speed/interference.ts'
import { judgeSpeed, type SpeedSample, verdictOfSpeed } from '../../../src/speed/judge-speed.ts'
import { sum } from '../../../src/stats/summary.ts'
import { formatCount } from '../../../src/text/format.ts'
import { fillerOf } from './conversation.ts'
import {
  counting,
  type IdleSpeed,
  paceOf,
  prefillSample,
  readCounters,
  repeat,
  SAMPLE_TOKENS,
  samplesToTake,
  sendForTime,
  timeWriting,
  withAcceptance,
} from './pace.ts'
import { ASK, user } from './questions.ts'

/** The same on every server and in every run, so that fewer slots show as less speed. */
export const BATCH = 8
export const [COLD_TOKENS, COLD_TOKENS_IN_BATCH] = [3000, 1000]
const LOOKS = 5

export async function runSpeed(context: CaseContext): Promise<Verdict> {
  const pace = await paceOf(context)
  if (await isServingOthers(context)) return { outcome: 'pass' }
  const { parallel } = context.settings
  const width = Math.min(BATCH, parallel === 'auto' ? BATCH : parallel)
  const requests = Array.from({ length: width }, (_, at) => counting(100 * at + 1))
  const batch = (tokens: number) =>
    withAcceptance(context, () =>
      timeWriting(context, requests, { tokens, latencyMs: pace?.latencyMs ?? 0 }),
    )
  const careful = pace?.carefulTokens ?? SAMPLE_TOKENS
  const firstTokens = context.baseline.recording ? careful : SAMPLE_TOKENS
  const batches = await repeat(samplesToTake(context, 2), () => batch(firstTokens))

  const shareOf = ({ acceptance: value }: { acceptance?: number }): SpeedSample | undefined =>
    value === undefined ? undefined : { value }
  const drafts = await judgeSpeed(context, {
    ...{ kind: 'drafts', depth: 0, width: 1, looks: 3 },
    samples: batches.flatMap((each) => shareOf(each) ?? []),
    again: async () => shareOf(await batch(careful)),
  })
  // Lost drafts slow decoding, and are its cause.
  const lostDrafts = verdictOfSpeed(context, [drafts], await sinceWhen(context, drafts))
  if (!pace) return lostDrafts ?? { outcome: 'pass' }

  const figures = [await judgeAlone(context, pace, pace.alone)]
  if (width > 1) {
    const samples = batches.flatMap(({ sample }) => sample ?? [])
    const again = async () => (await batch(careful)).sample
    figures.push(
      await judgeSpeed(context, { kind: 'decode', depth: 0, width, looks: LOOKS, samples, again }),
    )
  }
  for (const atOnce of new Set([1, width]))
    figures.push(await judgeColdPrefill(context, pace, atOnce))
  return lostDrafts ?? verdictOfSpeed(context, figures) ?? { outcome: 'pass' }
}

/** With no `samples`, it takes one. */
export async function judgeAlone(
  context: CaseContext,
  { latencyMs, carefulTokens }: IdleSpeed,
  samples?: SpeedSample[],
): Promise<JudgedFigure | undefined> {
  const take = async (tokens: number) =>
    (await timeWriting(context, [counting()], { tokens, latencyMs })).sample
  return judgeSpeed(context, {
    ...{ kind: 'decode', depth: 0, width: 1, looks: LOOKS },
    samples: samples ?? (await repeat(1, () => take(SAMPLE_TOKENS))),
    again: () => take(carefulTokens),
  })
}

async function judgeColdPrefill(context: CaseContext, pace: IdleSpeed, width: number) {
  const length = width > 1 ? COLD_TOKENS_IN_BATCH : COLD_TOKENS
  const messages = [...fillerOf(context, length), user(ASK.echo('10000'))]
  async function again(): Promise<SpeedSample | undefined> {
    const sent = { requests: [] as SentRequest[], latencyMs: pace.latencyMs }
    const options: SendOptions = { cache: 'cold', onRequest: (one) => sent.requests.push(one) }
    const send = () => sendForTime(context, { messages, thinking: 'off' }, 1, options)
    const exchanges = await allEnded(Array.from({ length: width }, send))
    const tokens = sum(exchanges.map(({ reply }) => reply.usage.promptTokens ?? 0))
    const sample = prefillSample(tokens, durationOf(...exchanges) - pace.latencyMs)
    return sample && { ...sample, sent }
  }
  const samples = await repeat(samplesToTake(context, 1), again)
  return judgeSpeed(context, { kind: 'prefill', depth: 0, width, looks: LOOKS, samples, again })
}

/** The server's counters tell whether it ever accepted a draft since it was started. */
async function sinceWhen(context: CaseContext, drafts?: JudgedFigure): Promise<string> {
  if (drafts?.value !== 0 || !(await readCounters(context))?.acceptedTokens) return ''
  const longest = context.server.traffic.longestPrompt()
  const after =
    longest > 2 * COLD_TOKENS ? `, after prompts of up to ${formatCount(longest)} tokens` : ''
  return ` while the server was running${after}`
}
