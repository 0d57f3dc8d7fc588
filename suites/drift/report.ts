import { formatKl, type JudgedShift, likenShift } from '../../src/probabilities/shift.ts'
import { storeShift } from '../../src/probabilities/stored-shift.ts'
import { formatCount, plural } from '../../src/text/format.ts'
import type { DriftContext } from './definition.ts'
import { skip } from './early-verdict.ts'

export const NOTHING_TO_COMPARE =
  'the logprobs were zero, missing or certain at every position, as they can be under speculative decoding. Turn it off to measure them.'

/** Puts a judgement's figures in the record, with what it could not tell. Without one, it skips. */
export function recordJudgement(
  context: DriftContext,
  judgement: JudgedShift | undefined,
  limit: number,
): JudgedShift {
  if (!judgement) throw skip(NOTHING_TO_COMPARE)
  const { threshold, prompts, positions, state } = judgement
  storeShift(context.metrics, judgement)
  Object.assign(context.metrics, { prompts, positions })
  if (state === 'unclear') {
    context.warn(`a change near the limit is not ruled out: ${describeFigures(judgement)}`)
  }
  if (state !== 'moved' && threshold > limit) {
    context.warn(
      `the server differs from itself, so changes under a KL of ${formatKl(threshold)} go unseen`,
    )
  }
  return judgement
}

export function describeFigures({ kl, low, high, threshold, prompts }: JudgedShift): string {
  const interval = `${formatKl(low)} to ${formatKl(high)}`
  return `KL ${formatKl(kl)} (${interval}) over ${plural(prompts, 'prompt')}, against a limit of ${formatKl(threshold)}`
}

/** Below this a server repeats itself all but exactly, and a multiple of its noise means nothing. */
const LEAST_NOISE = 0.0002

/** Completes "the probabilities ...". */
export function describeMove({ kl, noise, threshold }: JudgedShift): string {
  const times = (unit: number): string =>
    `${kl / unit < 10 ? (kl / unit).toFixed(1) : formatCount(kl / unit)}×`
  const size =
    noise !== null && noise >= LEAST_NOISE
      ? `${times(noise)} more than noise`
      : `${times(threshold)} as far as the limit allows`
  return `moved ${size}, ${likenShift(kl)}`
}
