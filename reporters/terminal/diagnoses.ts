import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { Diagnosis, Isolation } from '../../src/run/sections/diagnosis.ts'
import { formatCount, formatDuration, plural } from '../../src/text/format.ts'
import { oneLine, printable } from '../../src/text/printable.ts'
import { indent, markOf, type Style } from './style.ts'
import { renderTable } from './table.ts'

const MAX_SHOWN = 25
const MAX_NAMED = 6

/** Each explanation once: the verdict, a sentence, the experiments and the command. */
export function renderDiagnoses(record: RunRecord, style: Style): string | undefined {
  const { diagnoses = [], isolation } = record
  if (!isolation) return undefined
  const { bold, dim } = style.colors
  if (isolation.failures === 0 && diagnoses.length === 0) {
    const { knownFailures } = isolation
    const why =
      knownFailures > 0
        ? `the baseline has ${plural(knownFailures, 'such failure')} too`
        : 'no case failed'
    return `Repeat-and-isolate: nothing to isolate, as ${why}.`
  }

  const groups = [...groupBy(diagnoses, explanationOf).values()]
  const blocks = groups.slice(0, MAX_SHOWN).map((group) => renderGroup(group, style))
  const rest = groups.slice(MAX_SHOWN).flat().length
  if (rest > 0) blocks.push(`The record and the JUnit report have ${formatCount(rest)} more.`)
  blocks.push(dim(describeCost(isolation, diagnoses.length)))
  return `${bold('Repeat-and-isolate')}\n${indent(blocks.join('\n\n'))}`
}

function explanationOf({ case: id, verdict, summary, sharedWith, experiments }: Diagnosis): string {
  const unexamined = verdict === 'inconclusive' && experiments.length === 0
  return unexamined ? summary : `${verdict} ${sharedWith ?? id}`
}

function renderGroup(group: Diagnosis[], style: Style): string {
  const { bold, dim } = style.colors
  const lead = group.find(({ sharedWith }) => !sharedWith) ?? (group[0] as Diagnosis)
  const others = group.filter((diagnosis) => diagnosis !== lead).map(({ case: id }) => id)
  const more = others.length > MAX_NAMED ? ` and ${others.length - MAX_NAMED} more` : ''
  const lines = [
    oneLine(lead.summary),
    indent(renderExperiments(lead, style)),
    others.length > 0 && oneLine(`Likewise: ${others.slice(0, MAX_NAMED).join(', ')}${more}`),
    dim(`Reproduce: ${printable(lead.reproduce)}`),
  ]
  return `${bold(lead.verdict)} ${oneLine(lead.case)}\n${indent(lines.filter(Boolean).join('\n'))}`
}

/** One row of ticks and crosses for each experiment. */
export function renderExperiments({ experiments }: Diagnosis, style: Style): string {
  const rows = experiments.map(({ name, outcomes }) => [
    oneLine(name),
    outcomes.map((outcome) => markOf(outcome, style)).join(''),
  ])
  return renderTable(rows, 2)
}

function describeCost(isolation: Isolation, diagnosed: number): string {
  const { failures, knownFailures, caseRuns, restarts, durationMs, budget } = isolation
  return [
    `Spent ${formatCount(caseRuns)} of ${plural(budget.caseRuns, 'case run')} and ` +
      `${formatDuration(durationMs)} of ${budget.minutes}m` +
      (restarts > 0 ? `, with ${plural(restarts, 'restart')}.` : '.'),
    failures > diagnosed && `Stopped before ${plural(failures - diagnosed, 'more failure')}.`,
    knownFailures > 0 && `Left out ${plural(knownFailures, 'failure')} that the baseline has too.`,
  ]
    .filter(Boolean)
    .join(' ')
}
