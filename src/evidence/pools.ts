import { addCounts, groupsOf, keyOfReply, type ReplyGroup } from '../run/reply-counts.ts'
import type { ReplyCounts } from '../run/sections/evidence.ts'
import { sum } from '../stats/summary.ts'
import type { Replies } from './tally.ts'

/** One case's replies, over all of its tries, beside those that it had in the baseline. */
export interface CaseReplies {
  now: ReplyCounts
  /** `undefined` when the baseline has none that compare, as for a new or a revised case. */
  before: ReplyCounts | undefined
  /** For a baseline without counts: its trials over ours, and the defects that it would have recorded now. */
  uncounted?: { share: number; defects: readonly string[] }
}

/** All that is known of one kind of defect, before and now. */
export interface Pools {
  kind: string
  /** The run's replies, but for those of cases that had the defect in the baseline too. */
  fresh: Replies
  /** Those that have a past to be held against, with each case's defects counted once. */
  cases: Replies
  pastCases: Replies
  followUps: Replies
  pastFollowUps: Replies
}

export type CasePools = Pick<Pools, 'fresh' | 'cases' | 'pastCases'>

export function poolCases(all: readonly CaseReplies[], kind: string, isNew: boolean): CasePools {
  const [fresh, cases, pastCases]: [ReplyCounts[], ReplyCounts[], ReplyCounts[]] = [[], [], []]
  for (const { now, before, uncounted } of all) {
    const isKnown = shows(before, kind)
    if (!isKnown) fresh.push(now)
    if (before) {
      pastCases.push(upToFirst(before, kind))
      if (!isKnown) cases.push(upToFirst(now, kind))
    } else if (uncounted && isNew) {
      const { share, defects } = uncounted
      // Each of the baseline's trials will have had about the replies of one of ours, all sound.
      for (const { conditions, count } of groupsOf(now)) {
        pastCases.push({ [keyOfReply({ conditions, defects: [] })]: count * share })
      }
      if (defects.includes(kind) || !shows(now, kind)) {
        cases.push(upToFirst(now, kind))
      }
    }
  }
  const pool = (parts: ReplyCounts[]): Replies => groupsOf(addCounts(parts))
  return { fresh: pool(fresh), cases: pool(cases), pastCases: pool(pastCases) }
}

function shows(counts: ReplyCounts | undefined, kind: string): boolean {
  return (
    Object.keys(counts ?? {}).some((key) => key.includes(':')) &&
    countWithDefect(groupsOf(counts), kind) > 0
  )
}

/** Fewer of the baseline's follow-ups than this are too few to hold a rate of one in ten against. */
const ENOUGH_FOLLOW_UPS = 150

/** Then the cold probes stand in for the baseline's, since no model minds whether it is cached. */
export function restsOnContrast({ pastFollowUps }: Pools): boolean {
  return sum(pastFollowUps.map(({ count }) => count)) < ENOUGH_FOLLOW_UPS
}

export function countWithDefect(replies: readonly ReplyGroup[], kind: string): number {
  return sum(replies.map(({ defects, count }) => (defects.includes(kind) ? count : 0)))
}

/**
 * A case that has gone wrong is rerun and shrunk, and a greedy model repeats itself, so its later
 * defects are no news. These are the replies that would on average come up to the first.
 */
function upToFirst(counts: ReplyCounts, kind: string): ReplyCounts {
  if (!shows(counts, kind)) return counts
  const groups = groupsOf(counts)
  const bad = countWithDefect(groups, kind)
  const scaled = Object.entries(counts).map(([key, count], at) => [
    key,
    count / (groups[at]?.defects.includes(kind) ? bad : bad + 1),
  ])
  return Object.fromEntries(scaled)
}
