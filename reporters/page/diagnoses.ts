import type { Diagnosis, Isolation } from '../../src/run/sections/diagnosis.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { listSome } from '../../src/text/list-some.ts'
import { marksOf } from '../facts.ts'
import { type Block, blocksOf } from './blocks.ts'

/** What the experiments showed, their outcomes, and the command that shows it again. */
export function diagnosisBlocks({ summary, culprits, experiments, reproduce }: Diagnosis): Block[] {
  const rows = experiments.map(({ name, outcomes }) => [name, marksOf(outcomes)])
  return blocksOf(
    summary,
    culprits.length > 0 && `Culprits: ${listSome(culprits, 6)}`,
    { type: 'table', head: ['', ''], left: 2, rows },
    { type: 'code', label: 'Reproduce', text: reproduce },
  )
}

export function describeIsolation(isolation: Isolation, diagnosed: number): string {
  const { failures, knownFailures, caseRuns, restarts, durationMs, budget } = isolation
  const { uncachedTokens, uncachedIsExact } = isolation
  const tokens = uncachedTokens
    ? `${uncachedIsExact ? '' : 'at most '}${plural(uncachedTokens, 'uncached token')}, `
    : ''
  return [
    failures + diagnosed === 0
      ? 'There was nothing to isolate.'
      : `Isolation spent ${tokens}${formatCount(caseRuns)} of ${plural(budget.caseRuns, 'case run')} and ` +
        `${formatDuration(durationMs)} of ${budget.minutes}m` +
        (restarts > 0 ? `, with ${plural(restarts, 'restart')}.` : '.'),
    failures > diagnosed && `It stopped before ${plural(failures - diagnosed, 'more failure')}.`,
    knownFailures > 0 &&
      `It left out ${plural(knownFailures, 'failure')} that the baseline has too.`,
  ]
    .filter(Boolean)
    .join(' ')
}
