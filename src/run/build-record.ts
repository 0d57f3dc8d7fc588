import { UNKNOWN_SERVER } from '../server/facts.ts'
import { sum } from '../stats/summary.ts'
import { entriesOfType, type JournalEntry } from './journal.ts'
import type { RunRecord } from './record.ts'
import type { CaseResult } from './result.ts'
import { scoreOf } from './score.ts'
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
  const cases = entriesOfType(entries, 'case').map(({ result }) => result)
  const server = entriesOfType(entries, 'server').at(-1)?.server ?? UNKNOWN_SERVER
  const isolated = entriesOfType(entries, 'isolation').at(-1)
  const missing = findMissing(planned, cases)
  const changes = findServerChanges(entries)
  // Replicas of one model may differ in their fingerprint, which only a gate cannot allow for.
  const isGated = entriesOfType(entries, 'standard').length > 0
  const flaws = [
    ...entriesOfType(entries, 'flaw'),
    ...changes.filter(({ what }) => isGated || what !== 'fingerprint'),
  ].map(({ message }) => message)
  const reruns = entriesOfType(entries, 'rerun').map(({ result }) => result)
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
    warnings: [
      ...new Set([
        ...flaws,
        ...[...changes, ...entriesOfType(entries, 'warning')].map(({ message }) => message),
      ]),
    ],
    setupFailure: entriesOfType(entries, 'setup-failure').at(-1)?.failure,
    cases,
    missing,
    reruns: reruns.length > 0 ? reruns : undefined,
    flaws: flaws.length > 0 ? flaws : undefined,
    trials: summariseTrials(cases),
    lengths: summariseLengths(cases, header),
    launch: entriesOfType(entries, 'launch').at(-1)?.launch,
    diagnoses: isolated?.diagnoses,
    isolation: isolated?.isolation,
  }
}

/** The time between a crash and its resume is no part of a run. */
function durationOf(entries: readonly JournalEntry[], startedAt: string): number {
  const endedAt = entriesOfType(entries, 'end').at(-1)?.at
  const resumed = entriesOfType(entries, 'resume').at(-1)
  const before = entriesOfType(entries.slice(0, resumed ? entries.indexOf(resumed) : 0), 'case')
  const since = (endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(resumed?.at ?? startedAt)
  return since + sum(before.map(({ result }) => result.durationMs))
}

/** A case may be planned more than once, so each result answers for one planned run. */
function findMissing(planned: readonly string[], cases: readonly CaseResult[]): string[] {
  const unclaimed = new Map<string, number>()
  for (const { id } of cases) unclaimed.set(id, (unclaimed.get(id) ?? 0) + 1)
  return planned.filter((id) => {
    const left = unclaimed.get(id) ?? 0
    unclaimed.set(id, left - 1)
    return left <= 0
  })
}

function total(cases: readonly CaseResult[], key: 'promptTokens' | 'cachedTokens'): number | null {
  const known = cases.flatMap(({ totals }) => totals[key] ?? [])
  return known.length === 0 ? null : sum(known)
}
