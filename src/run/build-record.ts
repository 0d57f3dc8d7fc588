import { groupBy } from '../group-by.ts'
import { UNKNOWN_SERVER } from '../server/facts.ts'
import { sum } from '../stats/summary.ts'
import { entriesOfType, type JournalEntry } from './journal.ts'
import { blameForCrash, describeOutages, outagesOf } from './outage/describe-outage.ts'
import type { RunRecord } from './record.ts'
import { addCounts } from './reply-counts.ts'
import type { CaseResult } from './result.ts'
import { scoreOf } from './score.ts'
import type { ReplyCounts } from './sections/evidence.ts'
import { latestFigures } from './sections/speed.ts'
import { findServerChanges } from './server-changes.ts'
import { summariseLengths } from './summarise-lengths.ts'
import { summariseTrials } from './summarise-trials.ts'

/** Adds a journal up. `undefined` when the run never started. */
export function buildRecord(
  entries: readonly JournalEntry[],
  interrupted: boolean,
): RunRecord | undefined {
  const [start] = entriesOfType(entries, 'start')
  if (!start) return undefined
  const { header, planned } = start
  const outages = outagesOf(entries)
  const stopped = describeOutages(outages)
  const ended = entriesOfType(entries, 'case').map(({ result }) => blameForCrash(result, outages))
  const { cases, missing } = inPlanOrder(planned, ended)
  const server = entriesOfType(entries, 'server').at(-1)?.server ?? UNKNOWN_SERVER
  const isolated = entriesOfType(entries, 'isolation').at(-1)
  const crowded = entriesOfType(entries, 'company').flatMap(({ diagnoses }) => diagnoses)
  const changes = findServerChanges(entries)
  // Replicas of one model may differ in their fingerprint, which only a gate cannot allow for.
  const isGated = entriesOfType(entries, 'standard').length > 0
  const flaws = [
    ...entriesOfType(entries, 'flaw'),
    ...changes.filter(({ what }) => isGated || what !== 'fingerprint'),
  ]
    .map(({ message }) => message)
    .concat(stopped.flaws)
  const reruns = entriesOfType(entries, 'rerun').map(({ result }) => result)
  const speed = latestFigures(cases.flatMap((result) => result.speed ?? []))
  const followUps = entriesOfType(entries, 'follow-up').map(({ result }) => result)
  const whole =
    missing.length + flaws.length === 0 && cases.every(({ outcome }) => outcome !== 'error')
  const scores = header.suites.map((suite) => ({
    suite,
    ...scoreOf(cases.filter((result) => result.suite === suite)),
  }))

  return {
    ...header,
    status: interrupted ? 'interrupted' : whole ? 'complete' : 'incomplete',
    durationMs: durationOf(entries, header.startedAt),
    simulated: header.settings.simulator === true || server.engine === 'simulator',
    server,
    score: scores.find(({ score }) => score !== null)?.score ?? null,
    scores,
    cache: {
      mode: header.settings.cache ?? 'shared',
      promptTokens: total(cases, 'promptTokens'),
      cachedTokens: total(cases, 'cachedTokens'),
    },
    spent: totalSpent(entriesOfType(entries, 'spent').map(({ spent }) => spent)),
    warnings: [
      ...new Set([
        ...flaws,
        ...stopped.warnings,
        ...[...changes, ...entriesOfType(entries, 'warning')].map(({ message }) => message),
      ]),
    ],
    setupFailure: entriesOfType(entries, 'setup-failure').at(-1)?.failure,
    cases,
    missing,
    reruns: reruns.length > 0 ? reruns : undefined,
    followUps: followUps.length > 0 ? followUps : undefined,
    evidence: countAll([...cases, ...reruns, ...followUps], entriesOfType(entries, 'try')),
    flaws: flaws.length > 0 ? flaws : undefined,
    speed: speed.length > 0 ? speed : undefined,
    outages: outages.length > 0 ? outages : undefined,
    trials: summariseTrials(cases),
    lengths: summariseLengths(cases, header),
    launch: entriesOfType(entries, 'launch').at(-1)?.launch,
    diagnoses: isolated?.diagnoses ?? (crowded.length > 0 ? crowded : undefined),
    isolation: isolated?.isolation,
  }
}

/** The time between a crash and its resume is no part of a run. */
function durationOf(entries: readonly JournalEntry[], startedAt: string): number {
  const endedAt = entriesOfType(entries, 'end').at(-1)?.at
  const resumed = entriesOfType(entries, 'resume').at(-1)
  const before = entriesOfType(entries.slice(0, resumed ? entries.indexOf(resumed) : 0), 'case')
  const since = (endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(resumed?.at ?? startedAt)
  return since + timeCoveredBy(before.map(({ result }) => result))
}

/** Cases overlap, and each moment counts once. */
function timeCoveredBy(results: readonly CaseResult[]): number {
  let [covered, reached] = [0, 0]
  const byStart = results.toSorted((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0))
  for (const { startedAt = reached, durationMs } of byStart) {
    covered += Math.max(0, startedAt + durationMs - Math.max(reached, startedAt))
    reached = Math.max(reached, startedAt + durationMs)
  }
  return Math.round(covered)
}

/** A case may be planned more than once, so each result answers for one planned run. */
function inPlanOrder(
  planned: readonly string[],
  ended: readonly CaseResult[],
): Pick<RunRecord, 'cases' | 'missing'> {
  const unclaimed = groupBy(ended, ({ id }) => id)
  const claimed = planned.map((id) => unclaimed.get(id)?.shift())
  return {
    cases: [...claimed.filter((result) => result !== undefined), ...[...unclaimed.values()].flat()],
    missing: planned.filter((_, at) => !claimed[at]),
  }
}

function countAll(
  results: readonly CaseResult[],
  tries: readonly { case: string; replies: ReplyCounts }[],
): RunRecord['evidence'] {
  const replies = addCounts([...results, ...tries].map((one) => one.replies))
  const byCase = [...groupBy(tries, (one) => one.case)].map(([id, own]) => [
    id,
    addCounts(own.map((one) => one.replies)) ?? {},
  ])
  return replies && { replies, tries: tries.length > 0 ? Object.fromEntries(byCase) : undefined }
}

function totalSpent(parts: readonly Required<RunRecord>['spent'][]): RunRecord['spent'] {
  if (parts.length === 0) return undefined
  const of = (key: keyof (typeof parts)[number]): number => sum(parts.map((part) => part[key]))
  return {
    requests: of('requests'),
    uncachedTokens: of('uncachedTokens'),
    generatedTokens: of('generatedTokens'),
  }
}

function total(cases: readonly CaseResult[], key: 'promptTokens' | 'cachedTokens'): number | null {
  const known = cases.flatMap(({ totals }) => totals[key] ?? [])
  return known.length === 0 ? null : sum(known)
}
