import { questionsOf } from '../../src/compare/questions.ts'
import { untrialledId } from '../../src/run/case-id.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { plural, shorten } from '../../src/text/format.ts'
import { type Block, type Section, section } from './blocks.ts'
import { rerunBlocks } from './problems.ts'

export function gateSection(record: RunRecord): Section[] {
  const { gate, cases, reruns = [] } = record
  if (!gate) return []
  const { knownFailures, unconfirmed = [], baselineRun, smallestDetectableDrop: drop } = gate
  const regressed = new Set(gate.regressions)
  const questions = questionsOf(cases.filter(({ id }) => regressed.has(id)))
  const excused = (what: string, ids: string[]): Block => {
    const names = [...new Set(ids.map(untrialledId))].join(', ')
    return { type: 'text', text: names && `${what}: ${names}` }
  }
  const limits = [
    baselineRun !== null && `The baseline is from the run ${baselineRun}.`,
    reruns.length > 0 && `${plural(reruns.length, 'rerun')} checked the cases that looked worse.`,
    drop !== null &&
      `The smallest spread-out drop that this run could have seen is ${drop} points.`,
  ]
  return section(
    'Gate',
    {
      type: 'table',
      head: ['What changed', 'Baseline', 'This run'],
      left: 3,
      rows: gate.changes.map(({ what, before, after }) => [what, before, after]),
    },
    {
      type: 'table',
      head: ['Regression', 'How it is worse'],
      left: 2,
      rows: [...questions.values()].map(({ id, first }) => [
        { text: id, about: first },
        [gate.evidence?.[first.id], shorten(first.message, 300)].filter(Boolean).join('\n'),
      ]),
    },
    ...rerunBlocks(
      record,
      [...questions.values()].map(({ first }) => first),
    ),
    excused('Known failures', knownFailures),
    excused("Failed within the baseline's noise", unconfirmed),
    { type: 'note', text: limits.filter(Boolean).join(' ') },
  )
}
