import { reserveOf } from '../server/window.ts'
import type { Settings } from '../settings/schema.ts'
import { sum } from '../stats/summary.ts'
import type { Case } from './case.ts'

/** The prompt of a case that states no size, and what any case adds to a cached prefix. */
const [USUAL_TOKENS, OWN_TOKENS] = [300, 100]
/** A cache holds whole blocks, so the end of a repeated prompt is computed again. */
const REPEAT_TOKENS = 10

/** Roughly the prompt tokens that a server with a prefix cache computes for these cases. */
export function estimatePrefill(
  cases: readonly Case[],
  cache: Settings['cache'],
  window: number,
): number {
  const usable = window - reserveOf(window)
  const longest = new Map<string, number>()
  return sum(
    cases.map(({ suite, scenario, trial, prefill, length, pressure }) => {
      const { tokens = length ?? USUAL_TOKENS, own = OWN_TOKENS, requests = 1 } = prefill ?? {}
      const size = Math.max(tokens, (pressure ?? 0) * usable)
      if (cache === 'cold') return size * requests
      const prefix = `${suite} ${prefill?.prefix ?? (pressure === null ? scenario : '')}`
      const cached = longest.get(prefix) ?? 0
      longest.set(prefix, Math.max(cached, size))
      return Math.max(size - cached, Math.min(size, trial > 1 ? REPEAT_TOKENS * requests : own))
    }),
  )
}
