import { groupBy } from '../group-by.ts'
import { reserveOf } from '../server/window.ts'
import type { Settings } from '../settings/schema.ts'
import { sum } from '../stats/summary.ts'
import type { Case } from './case.ts'

/** The prompt of a case that states no size, and what any case adds to a cached prefix. */
const [USUAL_TOKENS, OWN_TOKENS] = [300, 100]

/** Roughly the prompt tokens that a server with a prefix cache computes for these cases. */
export function estimatePrefill(
  cases: readonly Case[],
  cache: Settings['cache'],
  window: number,
): number {
  const usable = window - reserveOf(window)
  const sizeOf = ({ prefill, length, pressure }: Case): number =>
    Math.max(prefill?.tokens ?? length ?? USUAL_TOKENS, (pressure ?? 0) * usable)
  if (cache === 'cold') return sum(cases.map(sizeOf))
  const prefixOf = ({ suite, scenario, prefill, pressure }: Case): string =>
    `${suite} ${prefill?.prefix ?? (pressure === null ? scenario : '')}`
  return sum(
    [...groupBy(cases, prefixOf).values()].map(
      (sharing) =>
        sharing.reduce((most, one) => Math.max(most, sizeOf(one)), 0) +
        OWN_TOKENS * (sharing.length - 1),
    ),
  )
}
