import { createMemo, perRun } from '../../src/memoize.ts'
import { replyDivergences } from '../../src/probabilities/divergence.ts'
import { estimateShift, MOST_EXCUSED, type Shift } from '../../src/probabilities/shift.ts'
import type { Probabilities } from '../../src/run/sections/probabilities.ts'
import type { Server } from '../../src/server/connect.ts'
import { servesOthers } from '../../src/server/occupancy.ts'
import { significant } from '../../src/stats/summary.ts'
import { openSelfCheck } from './against-itself.ts'
import type { ScoredReply } from './ask.ts'
import { batchCheck } from './batch-check.ts'
import { limitOf, pathLimitOf } from './defaults.ts'
import type { DriftContext } from './definition.ts'
import { inTurn, upTo } from './in-turn.ts'
import { type Allowance, FIRST_DRAW } from './judge.ts'

const REPEATS = 6
/** A server that repeats this many replies exactly needs no more of them. */
const EXACT_REPEATS = 2

/** The mean KL between the first readings and the same questions asked again. */
export async function repeatNoise(
  readings: readonly ScoredReply[],
  read: (index: number) => Promise<ScoredReply>,
): Promise<number | null> {
  const repeat = async (index: number): Promise<number[]> =>
    replyDivergences(readings[index], await read(index))
  const first = await inTurn(upTo(EXACT_REPEATS), repeat)
  if (first.every((kls) => kls.length > 0 && kls.every((kl) => kl < 1e-6))) return 0
  const rest = await inTurn(upTo(REPEATS).slice(EXACT_REPEATS), repeat)
  return estimateShift([...first, ...rest])?.kl ?? null
}

const batchNoises = perRun((_: Server) => createMemo<number | null>())

/**
 * The mean KL between replies alone and in a batch. It is taken once, on short prompts: a batch of
 * deep ones would prefill the prefix in each of llama.cpp's slots.
 */
export function batchNoiseOf(context: DriftContext): Promise<number | null> {
  return batchNoises(context.server)('', async () => {
    const { draw } = await batchCheck.start(await openSelfCheck(context))
    return estimateShift(await draw(upTo(FIRST_DRAW)))?.kl ?? null
  })
}

/** Other requests may have come and gone unseen, and then ours moved as far as a batch does. */
const BATCH_MARGIN = 1.5

/**
 * What a server may differ from its baseline by, now that it has exceeded the usual allowance. No
 * change counts that is as small as the one between two of its own replies.
 */
export async function allowForNoiseNow(
  context: DriftContext,
  kept: Probabilities,
  shift: Shift,
  measureRepeats: () => Promise<number | null>,
): Promise<Allowance> {
  const { server, settings, signal } = context
  const isBusy = await servesOthers(server, signal)
  // Beside other people's requests ours are in batches, which the baseline's may not have been.
  const limit = isBusy ? pathLimitOf(settings) : limitOf(settings)
  const batchNoise = kept.batchNoise ?? 0
  const noise = isBusy ? Math.max(kept.noise ?? 0, batchNoise) : kept.noise
  if (shift.low > MOST_EXCUSED) return { limit, noise }
  const own = Math.max((await measureRepeats()) ?? 0, (await batchNoiseOf(context)) ?? 0)
  context.metrics.klNoiseNow = significant(own, 3)
  const excused = Math.min(Math.max(own, BATCH_MARGIN * batchNoise), MOST_EXCUSED)
  return { limit: Math.max(limit, excused), noise }
}
