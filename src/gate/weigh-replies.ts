import { describeCaught, lowestCaught } from '../evidence/find-caught.ts'
import { MAX_PROBES } from '../evidence/follow-up.ts'
import { judgeRate } from '../evidence/judge-rate.ts'
import { type CasePools, type CaseReplies, type Pools, poolCases } from '../evidence/pools.ts'
import { groupBy } from '../group-by.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import { addCounts, groupsOf, type ReplyGroup } from '../run/reply-counts.ts'
import type { CaseResult } from '../run/result.ts'
import type { RaisedRate, ReplyCounts, RunEvidence } from '../run/sections/evidence.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { defectKinds } from './defect-kinds.ts'

/** A run's replies, made ready to be held against the baseline's. */
export interface ReplyLedger {
  /** Every kind of defect that a reply showed. */
  kinds(followUps: readonly CaseResult[]): string[]
  poolsOf(kind: string, followUps: readonly CaseResult[]): Pools
  /** Whether the baseline never showed it, in a result or in a reply. */
  isNew(kind: string): boolean
}

const countsOf = (results: readonly CaseResult[]): ReplyCounts | undefined =>
  addCounts(results.map(({ replies }) => replies))

const kindsIn = (counts: ReplyCounts | undefined): string[] =>
  groupsOf(counts).flatMap(({ defects }) => defects)

/** `results` are the cases' own and their reruns. `tries` are further replies, by case id. */
export function openLedger(
  results: readonly CaseResult[],
  { baseline, referenceOf, isNewDefect }: BaselineLookup,
  tries: RunEvidence['tries'] = {},
): ReplyLedger {
  const cases = [...groupBy(results, ({ id }) => untrialledId(id)).values()].flatMap(
    (own): CaseReplies | [] => {
      const [first] = own as [CaseResult]
      const now = addCounts(own.flatMap(({ id, replies }) => [replies, tries[id]]))
      const reference = referenceOf(first)
      if (!now || typeof reference === 'string') return []
      const { replies, revised, scores } = reference
      // An older baseline kept no defect that such a case laid at the model's door.
      const isUncounted = !replies && !first.selfChecked
      const uncounted = { share: scores.length / own.length, defects: own.flatMap(defectKinds) }
      const hasPast = isUncounted && scores.length > 0
      return { now, before: revised ? undefined : replies, ...(hasPast && { uncounted }) }
    },
  )
  const past = Object.values(baseline.cases).map(({ replies }) => replies)
  const known = new Set(kindsIn(addCounts([...past, baseline.followUps])))
  const isNew = (kind: string): boolean => isNewDefect(kind) && !known.has(kind)
  const inCases = kindsIn(addCounts(cases.map(({ now }) => now)))
  const pooled = new Map<string, CasePools>()
  const pastFollowUps = groupsOf(baseline.followUps)
  const rounds = new Map<CaseResult, ReplyGroup[]>()
  function groupsOfRound(round: CaseResult): ReplyGroup[] {
    const groups = rounds.get(round) ?? groupsOf(round.replies)
    rounds.set(round, groups)
    return groups
  }
  return {
    isNew,
    kinds: (followUps) => [...new Set([...inCases, ...kindsIn(countsOf(followUps))])],
    poolsOf(kind, followUps) {
      const own = pooled.get(kind) ?? poolCases(cases, kind, isNew(kind))
      pooled.set(kind, own)
      return { kind, ...own, followUps: followUps.flatMap(groupsOfRound), pastFollowUps }
    },
  }
}

export interface ReplyJudgement {
  raised: RaisedRate[]
  /** By case id: the raised defect that it showed. */
  evidence: Map<string, string>
  caught: RunEvidence['caught']
  /** What a pass could have missed, in plain words. */
  limits: string
}

/** Holds the run's replies against the baseline's. `regressions` were confirmed by their reruns. */
export function weighReplies(
  { cases, reruns = [], followUps = [], evidence: counted }: RunRecord,
  lookup: BaselineLookup,
  regressions: readonly CaseResult[],
): ReplyJudgement {
  const ledger = openLedger([...cases, ...reruns], lookup, counted?.tries)
  const confirmed = new Set(regressions.flatMap(defectKinds))
  const raised = (lookup.mismatch ? [] : ledger.kinds(followUps)).flatMap((kind) => {
    const standing = { isNew: ledger.isNew(kind), isConfirmed: confirmed.has(kind) }
    return judgeRate(ledger.poolsOf(kind, followUps), standing) ?? []
  })
  const evidence = new Map<string, string>()
  for (const { kind } of raised) {
    for (const result of cases.filter((one) => defectKinds(one).includes(kind))) {
      const reference = lookup.referenceOf(result)
      if (typeof reference === 'string' || reference.defects?.includes(kind)) continue
      evidence.set(
        result.id,
        `it showed ${kind}, which the run's replies have more often than the baseline's`,
      )
    }
  }
  const [leaks, empties] = ['leaked-tool-call', 'empty-answer'].map((kind) =>
    ledger.poolsOf(kind, followUps),
  ) as [Pools, Pools]
  // A suspicion that is not borne out is let go well before the last probe.
  const room = MAX_PROBES / 2
  const caught = {
    replies: lowestCaught(empties, {}, room),
    calls: lowestCaught(leaks, {}, room),
    cachedCalls: lowestCaught(leaks, { cache: 'cached' }, room),
  }
  return { raised, evidence, caught, limits: describeCaught(caught) }
}
