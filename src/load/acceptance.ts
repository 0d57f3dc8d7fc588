import type { Reply } from '../client/types.ts'
import { numberAt } from '../json.ts'
import type { Counters } from '../server/metrics.ts'
import { sum } from '../stats/summary.ts'

/** How speculative decoding fared, as `vllm bench serve` defines it. `null` is unknown. */
export interface Acceptance {
  drafts: number | null
  draftTokens: number | null
  acceptedTokens: number | null
  /** Accepted tokens over drafted tokens, from 0 to 1. */
  rate: number | null
  /** Tokens that one step of the model yields, its own included. */
  length: number | null
  /** The share of all drafts whose token at each position was accepted. */
  byPosition: number[] | null
}

/** `undefined` when nothing was drafted: llama.cpp has these counters with speculation off too. */
export function acceptanceFromCounters(counted: Counters): Acceptance | undefined {
  const { drafts, draftTokens, acceptedTokens, acceptedByPosition, outputTokens } = counted
  if (!drafts && !draftTokens) return undefined
  const perDraft = (count: number | null): number | null =>
    drafts && count !== null ? count / drafts : null
  return {
    ...{ drafts, draftTokens, acceptedTokens },
    rate: draftTokens && acceptedTokens !== null ? acceptedTokens / draftTokens : null,
    // SGLang counts only its steps, each of which drafts.
    length: perDraft(acceptedTokens === null ? outputTokens : acceptedTokens + (drafts ?? 0)),
    byPosition: drafts ? (acceptedByPosition?.map((count) => count / drafts) ?? null) : null,
  }
}

/** From llama.cpp's figures for each request. They count tokens and not drafts, so give no length. */
export function acceptanceFromReplies(replies: readonly Reply[]): Acceptance | undefined {
  const total = (key: string): number =>
    sum(replies.map(({ serverTimings }) => numberAt(serverTimings, key) ?? 0))
  const [draftTokens, acceptedTokens] = [total('draft_n'), total('draft_n_accepted')]
  if (draftTokens === 0) return undefined
  const rate = acceptedTokens / draftTokens
  return { drafts: null, draftTokens, acceptedTokens, rate, length: null, byPosition: null }
}
