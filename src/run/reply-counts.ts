import { maskOf } from './reply-conditions.ts'
import type { ReplyCounts } from './sections/evidence.ts'

/** Replies that are alike in their conditions and their defects. */
export interface ReplyGroup {
  conditions: readonly string[]
  /** The same as bits, since a follow-up searches its counts thousands of times. */
  mask: number
  defects: readonly string[]
  count: number
}

export function keyOfReply({
  conditions,
  defects,
}: Pick<ReplyGroup, 'conditions' | 'defects'>): string {
  return conditions.join(' ') + (defects.length > 0 ? `: ${defects.join(' ')}` : '')
}

export function groupsOf(counts: ReplyCounts = {}): ReplyGroup[] {
  return Object.entries(counts).map(([key, count]) => {
    const [words = '', defects] = key.split(': ')
    const conditions = words.split(' ')
    return { conditions, mask: maskOf(conditions), defects: defects?.split(' ') ?? [], count }
  })
}

/** `undefined` when there are no replies at all. */
export function addCounts(parts: readonly (ReplyCounts | undefined)[]): ReplyCounts | undefined {
  const total = new Map<string, number>()
  for (const [key, count] of parts.flatMap((part) => Object.entries(part ?? {}))) {
    total.set(key, (total.get(key) ?? 0) + count)
  }
  const entries = [...total].sort(([a], [b]) => (a < b ? -1 : 1))
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}
