import type { RunRecord, Score } from '../src/run/record.ts'
import { type CaseResult, countOutcomes, OUTCOMES, type Outcome } from '../src/run/result.ts'
import { type Change, EXCUSES } from '../src/run/sections/gate.ts'
import { formatCount } from '../src/text/format.ts'
import { oneLine } from '../src/text/printable.ts'

// Sentences about a run that every kind of report shares.

export const MARKS = { pass: '✓', partial: '◐', fail: '✗', error: '!', skipped: '-' }

export function marksOf(outcomes: readonly Outcome[]): string {
  return outcomes.map((outcome) => MARKS[outcome]).join('')
}

export function describeServer({
  server,
  simulated,
}: Pick<RunRecord, 'server' | 'simulated'>): string {
  const parts = [
    simulated && 'simulated, not a real model',
    !simulated && server.model,
    !simulated && [server.engine, server.version].filter(Boolean).join(' '),
    server.contextSize && `${formatCount(server.contextSize)}-token window`,
    !simulated && server.url,
  ]
  return oneLine(parts.filter(Boolean).join(' · '))
}

export function formatScore(score: number | null): string {
  return score === null ? 'no score' : score.toFixed(1)
}

export function describeScore({ score, scored, total }: Score): string {
  return `${formatScore(score)} (${formatCount(scored)} of ${formatCount(total)} scored)`
}

export function describeOutcomes(results: readonly CaseResult[]): string {
  const counts = countOutcomes(results)
  return OUTCOMES.filter((outcome) => counts[outcome] > 0)
    .map((outcome) => `${formatCount(counts[outcome])} ${outcome}`)
    .join(', ')
}

/** By case id: why the gate does not count its failure. */
export function excusesOf({ gate }: RunRecord): Map<string, string> {
  const { knownFailures = [], unconfirmed = [], unrecorded = [] } = gate ?? {}
  const excused = (ids: string[], why: string) => ids.map((id) => [id, why] as const)
  return new Map([
    ...excused(unconfirmed, EXCUSES.unconfirmed),
    ...excused(unrecorded, EXCUSES.unrecorded),
    ...excused(knownFailures, EXCUSES.known),
  ])
}

export function describeChange({ what, before, after }: Change): string {
  return `${what}: ${before} → ${after}`
}

export const formatShare = (share: number): string => `${(share * 100).toFixed(1)}%`

const WORST_FIRST: Outcome[] = ['error', 'fail', 'partial', 'pass', 'skipped']

export function worstOutcome(cases: readonly CaseResult[]): Outcome | undefined {
  return WORST_FIRST.find((outcome) => cases.some((result) => result.outcome === outcome))
}
