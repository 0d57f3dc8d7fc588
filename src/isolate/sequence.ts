import { type CacheMode, freshNonce } from '../client/cache-mode.ts'
import { plural } from '../text/format.ts'
import type { Laboratory, Observation } from './laboratory.ts'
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

/** The cases that sent a request before the victim's last. One that started beside it may have. */
export function predecessorsOf({ inquiry, position, victim }: Study): string[] {
  const endedAt = (victim.startedAt ?? 0) + victim.durationMs - 1
  const earlier = inquiry.history.filter(
    ({ startedAt = endedAt }, at) => at < position || (at > position && startedAt < endedAt),
  )
  return idsOf(earlier.filter(({ outcome }) => outcome !== 'skipped'))
}

/** Names a few cases, and counts many. */
export function nameCases(ids: readonly string[]): string {
  if (ids.length > 3) return `${plural(ids.length, 'case')} from ${ids[0]} to ${ids.at(-1)}`
  return new Intl.ListFormat('en-GB').format(ids)
}
