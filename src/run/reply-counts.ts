import type { ReplyCounts } from './sections/evidence.ts'

/** Replies that are alike in their conditions and their defects. */
export interface ReplyGroup {
  conditions: readonly string[]
  defects: readonly string[]
  count: number
}

export function keyOfReply({ conditions, defects }: Omit<ReplyGroup, 'count'>): string {
  return conditions.join(' ') + (defects.length > 0 ? `: ${defects.join(' ')}` : '')
}

export function groupsOf(counts: ReplyCounts = {}): ReplyGroup[] {
  return Object.entries(counts).map(([key, count]) => {
    const [conditions = '', defects] = key.split(': ')
    return { conditions: conditions.split(' '), defects: defects?.split(' ') ?? [], count }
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
