import { type CacheMode, freshNonce } from '../client/cache-mode.ts'
import { plural } from '../text/format.ts'
import type { Laboratory, Observation, PastCase } from './laboratory.ts'
import { idsOf, type Study } from './study.ts'

/** An empty cache of our own, as at the start of the original run. Nobody else's is touched. */
export function privateCache(lab: Laboratory): CacheMode {
  return lab.cache === 'cold' ? 'cold' : { scope: freshNonce() }
}

/** Runs `before` and then the case `id`, and gives what that one showed. */
export async function runAfter(
  lab: Laboratory,
  before: readonly string[],
  id: string,
  cache: CacheMode,
): Promise<Observation> {
  for (const other of before) await lab.run(other, cache)
  return lab.run(id, cache)
}

/** A run's history is in this order. Records of older releases have no times, and are in it already. */
export function endOf({
  startedAt,
  durationMs,
}: Pick<PastCase, 'startedAt' | 'durationMs'>): number {
  return startedAt === undefined ? 0 : startedAt + durationMs
}

/** The other cases that started before this one ended, in the order they started. */
export function startedBefore(history: readonly PastCase[], position: number): PastCase[] {
  // A duration is rounded to the millisecond.
  const endedAt = endOf(history[position] ?? { durationMs: 0 }) - 1
  return history
    .filter(({ startedAt = 0 }, at) => at < position || (at > position && startedAt < endedAt))
    .sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
}

export function predecessorsOf({ inquiry, position }: Study): string[] {
  const earlier = startedBefore(inquiry.history, position)
  return idsOf(earlier.filter(({ outcome }) => outcome !== 'skipped'))
}

/** Names a few cases, and counts many. */
export function nameCases(ids: readonly string[]): string {
  if (ids.length > 3) return `${plural(ids.length, 'case')} from ${ids[0]} to ${ids.at(-1)}`
  return new Intl.ListFormat('en-GB').format(ids)
}
