import type { Server } from '../../server/connect.ts'
import { reserveOf } from '../../server/window.ts'
import { sum } from '../../stats/summary.ts'
import type { Case } from '../case.ts'

/** A shorter prefix costs less to prefill twice than to wait for. */
const SHARED_TOKENS = 2000
/** From here on, prompts compete for the server's cache. */
const LARGE_TOKENS = 8000
/** Cases of one level differ by their own few tokens. */
const SAME_SIZE = 1.02

/** A running or waiting case's long prompt. */
export interface LongPrompt {
  prefix: string
  tokens: number
  isLarge: boolean
  /** The levels of one scenario share this, and never overlap, so that a sweep's row is in order. */
  row?: string
}

/** Decides when a case with a long prompt may start, so that each prefix is prefilled once. */
export interface PrefixTurns {
  promptOf(testCase: Case): LongPrompt | undefined
  mayStart(prompt: LongPrompt, running: readonly LongPrompt[]): boolean
  /** The case's first reply has begun, or has ended with this many tokens from the cache. */
  prefilled(prompt: LongPrompt, cachedTokens: number | null): void
}

/** Equal for the cases whose prompts start alike. */
export function prefixKeyOf({ suite, scenario, prefill, pressure }: Case): string {
  return `${suite} ${prefill?.prefix ?? (pressure === null ? scenario : '')}`
}

export function createPrefixTurns({ facts, engine }: Server, isCold: boolean): PrefixTurns {
  const window = facts.contextSize ?? Number.POSITIVE_INFINITY
  const usable = facts.contextSize ? window - reserveOf(window) : 0
  const cached = new Map<string, number>()
  const followers = new WeakSet<LongPrompt>()
  // Such a server prefills a prefix again for each slot. Behind a gateway, only a miss shows it.
  let isPerSlot = engine.hasSlots === true
  let hasHit = false
  const isCached = ({ prefix, tokens }: LongPrompt): boolean =>
    tokens <= (cached.get(prefix) ?? 0) * SAME_SIZE

  return {
    promptOf(testCase) {
      const { id, suite, scenario, trial, prefill, length = 0, pressure } = testCase
      const tokens = Math.max(prefill?.tokens ?? length, (pressure ?? 0) * usable)
      if (tokens < SHARED_TOKENS) return undefined
      return {
        prefix: isCold ? id : prefixKeyOf(testCase),
        tokens,
        isLarge: tokens >= LARGE_TOKENS,
        row: pressure === null ? undefined : `${suite}/${scenario}#${trial}`,
      }
    },
    mayStart(prompt, running) {
      const kin = running.filter(({ prefix }) => prefix === prompt.prefix)
      if (prompt.row && running.some(({ row }) => row === prompt.row)) return false
      if (kin.length > 0 && (isPerSlot || !kin.every(isCached))) return false
      // A cache that holds only the last prompt would lose the longer one at each turn of the shorter.
      if (!engine.cachesBlocks && kin.some(({ tokens }) => prompt.tokens > tokens * SAME_SIZE)) {
        return false
      }
      if (kin.length > 0 && isCached(prompt)) followers.add(prompt)
      // The only room that a cache is sure to have is one window.
      const others = running.filter(({ prefix, isLarge }) => isLarge && prefix !== prompt.prefix)
      const held = new Map(others.map(({ prefix, tokens }) => [prefix, tokens]))
      return !prompt.isLarge || held.size === 0 || sum([...held.values(), prompt.tokens]) <= window
    },
    prefilled(prompt, cachedTokens) {
      cached.set(prompt.prefix, Math.max(cached.get(prompt.prefix) ?? 0, prompt.tokens))
      if (cachedTokens === null || !prompt.isLarge) return
      const isHit = cachedTokens > prompt.tokens / 4
      // A server that never hits has no prefix to spare, and gains from a batch all the same.
      hasHit ||= isHit
      if (hasHit && !isHit && followers.has(prompt)) isPerSlot = true
      followers.delete(prompt)
    },
  }
}
