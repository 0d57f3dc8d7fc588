import { isModelCause } from '../../src/causes.ts'
import { groupBy } from '../../src/group-by.ts'
import { storedShift } from '../../src/probabilities/stored-shift.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { groupsOf } from '../../src/run/reply-counts.ts'
import { sum } from '../../src/stats/summary.ts'
import type { Tally } from '../../src/stats/worse.ts'

// What is followed from run to run.

/** What served a run, in the words that tell it best from another. */
export function imageOf({ settings, launch, server, simulated }: RunRecord): string {
  const { image, ...labels } = settings.label ?? {}
  const named = image ?? launch?.recipe?.container
  const engine = simulated ? 'simulated' : [server.engine, server.version].filter(Boolean).join(' ')
  return [named ?? engine, ...Object.entries(labels).map((pair) => pair.join('='))].join(' ')
}

/** By kind of defect, how many replies had it. An older record has only its cases' causes. */
export function defectsOf({ evidence, cases }: RunRecord): {
  replies: number
  bad: Map<string, number>
} {
  const groups = evidence
    ? groupsOf(evidence.replies)
    : cases.flatMap(({ outcome, cause, totals, deviations }) => {
        const failed = outcome === 'fail' && cause && !isModelCause(cause) ? [cause] : []
        const rest = { defects: [], count: Math.max(0, totals.requests - 1) }
        return totals.requests > 0 ? [{ defects: [...failed, ...deviations], count: 1 }, rest] : []
      })
  const showings = groups.flatMap(({ defects, count }) => defects.map((kind) => ({ kind, count })))
  const bad = [...groupBy(showings, ({ kind }) => kind)].map(
    ([kind, alike]) => [kind, sum(alike.map(({ count }) => count))] as const,
  )
  return { replies: sum(groups.map(({ count }) => count)), bad: new Map(bad) }
}

export function tallyOfDefect(record: RunRecord, kind: string): Tally | undefined {
  const { replies, bad } = defectsOf(record)
  return replies > 0 ? { bad: bad.get(kind) ?? 0, tries: replies } : undefined
}

/** The largest KL of a run's token probabilities, against the first baseline where it has had others. */
export function driftOf({ gate, cases }: RunRecord): number | undefined {
  const kls = cases.flatMap((result) => (result.probabilities && storedShift(result).kl) ?? [])
  return gate?.sinceFirst?.kl ?? (kls.length > 0 ? Math.max(...kls) : undefined)
}
