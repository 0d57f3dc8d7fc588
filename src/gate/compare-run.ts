import { groupBy } from '../group-by.ts'
import { analyseSweep } from '../pressure/analyse-sweep.ts'
import { untrialledId } from '../run/case-id.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { formatPercent, plural } from '../text/format.ts'
import type { BaselineLookup } from './baseline-lookup.ts'
import { judgeCase, metricValues } from './judge-case.ts'
import { type Compared, judgeSuite } from './judge-suite.ts'

export interface Comparison {
  /** By case id: how it is worse. */
  evidence: Map<string, string>
  /** Why the run is worse than its baseline. */
  losses: string[]
  /** Why it cannot be called as good. */
  doubts: string[]
  detectable: number | null
}

/** Holds each case against its past, and then each suite. A shard leaves the suites to the merge. */
export function compareRun(record: RunRecord, lookup: BaselineLookup): Comparison {
  const evidence = new Map<string, string>()
  const doubts: [what: string, id: string][] = []
  const held: Compared[] = []
  const confirmed: Compared[] = []
  const reruns = groupBy(record.reruns ?? [], ({ id }) => untrialledId(id))

  for (const [id, results] of groupBy(record.cases, ({ id }) => untrialledId(id))) {
    const reference = lookup.referenceOf(results[0] as CaseResult)
    if (typeof reference === 'string') {
      if (!lookup.mismatch) doubts.push([reference, id])
      continue
    }
    const tries = [...results, ...(reruns.get(id) ?? [])]
    const finding = judgeCase(tries, reference, lookup)
    const scored = results.filter(({ score }) => score !== null)
    if (finding.state === 'regressed') {
      for (const result of results) evidence.set(result.id, finding.evidence)
      confirmed.push({ results, reference })
      continue
    }
    if (finding.state === 'suspect' || reruns.get(id)?.some(({ score }) => score === null)) {
      doubts.push(['worse at first try, and could not be rerun to confirm', id])
    }
    for (const name of Object.keys(reference.metrics ?? {})) {
      if (metricValues(scored, name).length < scored.length) doubts.push([`without ${name}`, id])
    }
    if (scored.length > 0 && reference.scores.length > 0) held.push({ results: scored, reference })
  }

  const losses = describeConfirmed(confirmed, held, record)
  let detectable: number | null = null
  const bySuite = groupBy(record.shard ? [] : held, ({ results }) => results[0]?.suite)
  for (const [suite, cases] of bySuite) {
    const finding = judgeSuite(cases, lookup)
    detectable ??= finding.detectable
    for (const loss of finding.losses) {
      losses.push(`${suite}: ${loss.reason}`)
      for (const { id } of loss.results) evidence.set(id, evidence.get(id) ?? loss.evidence)
    }
  }
  return {
    evidence,
    losses,
    detectable,
    doubts: [...groupBy(doubts, ([what]) => what)].map(([what, cases]) => {
      const ids = cases.map(([, id]) => id)
      return `${plural(ids.length, 'case')} ${ids.length === 1 ? 'is' : 'are'} ${what}: ${listSome(ids)}.`
    }),
  }
}

function describeConfirmed(confirmed: Compared[], held: Compared[], record: RunRecord): string[] {
  if (confirmed.length === 0) return []
  const verb = confirmed.length === 1 ? 'is' : 'are'
  const count = `${plural(confirmed.length, 'case')} ${verb} worse than in the baseline.`
  if (record.shard) return [count]

  // Both sides show the baseline's scores, but for the confirmed losses, so noise moves nothing.
  const past = (cases: Compared[]): CaseResult[] =>
    cases.map(({ results: [result], reference: { scores } }) => ({
      ...(result as CaseResult),
      outcome: 'pass',
      score: Math.max(...scores),
    }))
  const lost = confirmed.flatMap(({ results }) => results)
  const before = analyseSweep(past([...held, ...confirmed]))?.breakingPoint ?? null
  const after = analyseSweep([...past(held), ...lost])?.breakingPoint ?? null
  if (before === null || (after ?? -1) >= before) return [count]
  const now = after === null ? 'none' : formatPercent(after)
  return [count, `The breaking point fell from ${formatPercent(before)} to ${now}.`]
}

export function listSome(ids: readonly string[]): string {
  return `${ids.slice(0, 3).join(', ')}${ids.length > 3 ? ` and ${ids.length - 3} more` : ''}`
}
