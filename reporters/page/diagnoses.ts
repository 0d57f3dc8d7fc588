import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { Diagnosis, Isolation } from '../../src/run/sections/diagnosis.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { marksOf, nameSome } from '../facts.ts'
import { type Block, blocksOf, firstOf, note, type Section, section } from './blocks.ts'

const MAX_DIAGNOSES = 15

export function diagnosesSection({ diagnoses = [], isolation }: RunRecord): Section[] {
  const [shown, rest] = firstOf([...groupBy(diagnoses, explanationOf).values()], MAX_DIAGNOSES)
  const blocks = shown.flatMap((group) => {
    const lead = group.find(({ sharedWith }) => !sharedWith) ?? (group[0] as Diagnosis)
    const others = group.filter((diagnosis) => diagnosis !== lead).map(({ case: id }) => id)
    return blocksOf(
      { type: 'heading', text: `${lead.case}: ${lead.verdict}` },
      ...diagnosisBlocks(lead),
      others.length > 0 && `Likewise: ${nameSome(others)}`,
    )
  })
  return section(
    'Diagnoses',
    ...blocks,
    note(rest, isolation && describeIsolation(isolation, diagnoses.length)),
  )
}

function explanationOf({ case: id, verdict, summary, sharedWith, experiments }: Diagnosis): string {
  const unexamined = verdict === 'inconclusive' && experiments.length === 0
  return unexamined ? summary : `${verdict} ${sharedWith ?? id}`
}

/** What the experiments showed, their outcomes, and the command that shows it again. */
export function diagnosisBlocks({ summary, culprits, experiments, reproduce }: Diagnosis): Block[] {
  const rows = experiments.map(({ name, outcomes }) => [name, marksOf(outcomes)])
  return blocksOf(
    summary,
    culprits.length > 0 && `Culprits: ${nameSome(culprits)}`,
    { type: 'table', head: ['', ''], left: 2, rows },
    { type: 'code', label: 'Reproduce', text: reproduce },
  )
}

function describeIsolation(isolation: Isolation, diagnosed: number): string {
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
