import type { Message } from '../../src/client/types.ts'
import { InfraError } from '../../src/errors.ts'
import { sizerFor } from '../../src/pressure/fill.ts'
import { createFiller } from '../../src/pressure/filler.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { Probabilities } from '../../src/run/sections/probabilities.ts'
import { cacheBlockOf, SMALL_BLOCK } from '../../src/server/cache-block.ts'
import { mean } from '../../src/stats/summary.ts'
import { formatCount } from '../../src/text/format.ts'
import { skip } from './early-verdict.ts'
import { createPrompts } from './prompts.ts'

export type Size = Pick<Probabilities, 'depth' | 'exchanges'>

/** Room for the longest question, the reply, and the sizer's error. */
export const promptTokensAt = (depth: number): number => Math.floor(depth * 0.98) - 100
/** A window a little under a depth, such as 32,000 tokens, is tested to its end instead. */
export const NEARLY = 0.75
/** For a server that counts no tokens. Few tokenizers need more tokens than this for English. */
const CHARACTERS_PER_TOKEN = 3.5

/** The cache blocks of Qwen's hybrid models, with and without an fp8 cache. */
const COMMON_BLOCKS = [784, 1600, 4176]
/** How far past its depth a prompt may go, to end with a block. */
const BEYOND = 1.05
/** A token that is prefilled again for every question weighs as much as four off the depth. */
const DISTANCE_WEIGHT = 0.25

/** Filler comes in whole exchanges, so only a prompt this long has a prefix that passes `end`. */
export const promptTokensPast = (end: number): number => Math.ceil(end * 1.004) + 130

/** The prompt length near a depth at which the least of its prefix lies past the cache's last block. */
function leastWasteful(depth: number, window: number, blocks: readonly number[]): number {
  const ends = blocks.flatMap((block) => {
    const last = Math.floor(Math.min(depth * BEYOND, promptTokensAt(window)) / block)
    return [last, last - 1, last - 2].map((count) => count * block)
  })
  const costOf = (end: number): number =>
    (mean(blocks.map((block) => end % block)) ?? 0) + DISTANCE_WEIGHT * Math.abs(end - depth)
  const [best] = ends
    .filter((end) => end >= depth * NEARLY && promptTokensPast(end) <= promptTokensAt(window))
    .sort((a, b) => costOf(a) - costOf(b))
  return best ? promptTokensPast(best) : promptTokensAt(depth)
}

/** How much filler brings the prompts to about a depth. */
export async function sizeAt(context: CaseContext, wanted: number): Promise<Size> {
  const { server, signal, baseline } = context
  if (wanted === 0) return { depth: 0, exchanges: 0 }
  const window = windowFor(context, wanted, wanted * NEARLY)
  const depth = Math.min(wanted, window)
  // Runs without a baseline are for `compare`, which needs the same prompts from every server.
  const block = baseline.recording ? await cacheBlockOf(server, signal) : null
  const blocks = block && block > SMALL_BLOCK ? [block] : COMMON_BLOCKS
  // A window that is not known may end at the depth.
  const tokens = leastWasteful(depth, Number.isFinite(window) ? window : depth, blocks)
  return { depth, exchanges: await exchangesFor(context, tokens) }
}

/** The server's window. It skips the case when that is under `least`. */
export function windowFor({ server }: CaseContext, depth: number, least: number): number {
  const window = server.facts.contextSize ?? Number.POSITIVE_INFINITY
  if (window >= least) return window
  throw skip(
    `prompts of ${formatCount(depth)} tokens were left out: the window is ${formatCount(window)}.`,
  )
}

export async function exchangesFor(context: CaseContext, tokens: number): Promise<number> {
  const { server, settings } = context
  const { notes } = createPrompts(settings.seed)
  const messages: Message[] = [notes, { role: 'user', content: 'Go on.' }]
  try {
    const fill = await sizerFor(server, settings.seed).toTokens({ messages }, tokens)
    return fill.messages().length / 2
  } catch (error) {
    if (!(error instanceof InfraError) || error.code !== 'harness-error') throw error
    context.warn('the server counts no tokens, so the depth is an estimate')
    const characters = tokens * CHARACTERS_PER_TOKEN - notes.content.length
    return createFiller(settings.seed).exchangesWithin(characters)
  }
}

/** What comes before the question. Every depth starts with every shallower one. */
export function prefixOf(seed: number, exchanges: number): Message[] {
  return [createPrompts(seed).notes, ...createFiller(seed).messages(exchanges)]
}
