import type { Observation, PastCase } from './laboratory.ts'

/** Above this, prefill and not the number of runs is what a diagnosis costs. */
const DEAR_TOKENS = 8000
const MAX_COLD_RUNS = 3

/**
 * The tokens that a cold run prefills: every request's whole prompt. A case that makes its own
 * controls has sent its cold requests already, and costs about that again. Zero when unknown.
 */
export function coldTokens(past: PastCase): number {
  const { promptTokens, totals, selfChecked } = past
  const total = selfChecked ? uncachedTokens(past).tokens : totals.promptTokens
  return Math.max(total ?? 0, promptTokens ?? 0)
}

export function isDear(past: PastCase): boolean {
  return coldTokens(past) > DEAR_TOKENS
}

/** How many cold runs it takes to rule the cache out. A long prompt gets one. */
export function coldRunsFor(past: PastCase): number {
  const affordable = Math.floor((MAX_COLD_RUNS * DEAR_TOKENS) / coldTokens(past))
  return Math.max(1, Math.min(MAX_COLD_RUNS, affordable))
}

/** Cheapest first: by what a cold run prefills, or by time where that is unknown. */
export function byCost(a: PastCase, b: PastCase): number {
  const sized = a.promptTokens !== null && b.promptTokens !== null
  return sized ? coldTokens(a) - coldTokens(b) : a.durationMs - b.durationMs
}

/** What a run prefilled. Where the server does not say what was cached, all of it counts. */
export function uncachedTokens({ totals, promptTokens }: Observation): {
  tokens: number
  exact: boolean
} {
  const known = totals.promptTokens ?? null
  return {
    tokens: (known ?? promptTokens ?? 0) - (totals.cachedTokens ?? 0),
    exact: totals.requests === 0 || (known !== null && totals.cachedTokens !== null),
  }
}
