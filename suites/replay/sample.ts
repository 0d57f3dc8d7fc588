import { digest } from '../../src/digest.ts'
import { groupBy } from '../../src/group-by.ts'
import type { Entry } from './entry.ts'

/**
 * Takes `limit` requests, in their order: one for each tool, and then whole conversations, whose
 * later turns cost little. A conversation's rank is its own, so new rows displace few of the old.
 */
export function sampleConversations(entries: Entry[], limit: number, seed: number): Entry[] {
  if (entries.length <= limit) return entries
  const conversations = [...groupBy(entries, ({ conversation }) => conversation)]
    .map(([key, turns]) => ({ turns, rank: Number.parseInt(digest([seed, key]), 16) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ turns }) => turns)

  const chosen = new Set<Entry>()
  const covered = new Set<string>()
  const uses: ((entry: Entry) => readonly string[])[] = [
    ({ called }) => called.names,
    ({ calledBefore }) => calledBefore.names,
    ({ offered }) => offered,
  ]
  for (const use of uses) {
    for (const entry of conversations.flat()) {
      if (chosen.size === limit || use(entry).every((name) => covered.has(name))) continue
      chosen.add(entry)
      for (const name of use(entry)) covered.add(name)
    }
  }
  const begun = conversations.filter((turns) => turns.some((entry) => chosen.has(entry)))
  for (const entry of begun.concat(conversations).flat()) {
    if (chosen.size < limit) chosen.add(entry)
  }
  return entries.filter((entry) => chosen.has(entry))
}
