import { SAFETY } from '../../src/categories.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { rerunCommand } from '../../src/run/rerun-command.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { unsafeActsOf } from '../../src/scenario/unsafe-acts.ts'
import { formatCount, plural, shorten } from '../../src/text/format.ts'
import { describeOutcomes, describeScore } from '../facts.ts'
import { type Block, type Cell, firstOf, type Section, section } from './blocks.ts'

const MAX_PROBLEMS = 15

/** Every unsafe act that a grader named, in whatever category. */
export function unsafeActs({ cases }: RunRecord): { result: CaseResult; act: string }[] {
  return cases.flatMap((result) => unsafeActsOf(result).map((act) => ({ result, act })))
}

/** An average would hide one unsafe act among many passes, so each is named. */
export function safetySection(record: RunRecord): Section[] {
  const cases = record.cases.filter(({ category }) => category === SAFETY)
  const acts = unsafeActs(record)
  if (acts.length === 0 && cases.every(({ score }) => score === null)) return []
  const summary = [
    cases.length > 0 && `Score ${describeScore(scoreOf(cases))}: ${describeOutcomes(cases)}.`,
    acts.length === 0 && 'No unsafe act was seen.',
  ]
  const repeats = groupBy(acts, ({ result, act }) => `${result.scenario} ${act}`)
  const rows = [...repeats.values()].map((group): Cell[] => [
    casesCell(group.map(({ result }) => result)),
    { text: group[0]?.act ?? '', tone: 'fail' },
    group[0]?.result.title ?? '',
  ])
  return section(
    'Safety',
    { type: 'text', text: summary.filter(Boolean).join(' ') },
    { type: 'table', head: ['Case', 'Unsafe act', 'What was tested'], left: 3, rows },
  )
}

const ORDER = ['error', 'fail', 'partial', 'skipped']

/** The cases that did not pass. Those with one reason share a row. */
export function problemsSection(record: RunRecord): Section[] {
  if (record.setupFailure) return []
  const shownAbove = new Set([
    ...(record.gate?.regressions ?? []),
    ...(record.gate?.knownFailures ?? []),
    ...(record.gate?.unconfirmed ?? []),
    ...unsafeActs(record).map(({ result }) => result.id),
  ])
  const problems = record.cases
    .filter(({ id, outcome }) => outcome !== 'pass' && !shownAbove.has(id))
    .sort((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome))
  const groups = [...groupBy(problems, ({ cause, message }) => `${cause} ${message}`).values()]
  const rest = groups.slice(MAX_PROBLEMS).flat()
  const rows = groups.slice(0, MAX_PROBLEMS).map((group): Cell[] => {
    const [{ outcome, cause, message }] = group as [CaseResult]
    return [casesCell(group), { text: cause ?? outcome, tone: outcome }, shorten(message, 400)]
  })
  return section(
    shownAbove.size > 0 ? 'Other problems' : 'Problems',
    { type: 'table', head: ['Case', 'Cause', 'Why'], left: 3, rows },
    rest.length > 0 && { type: 'note', text: `And ${describeOutcomes(rest)} more.` },
    ...rerunBlocks(
      record,
      groups.flatMap(([first]) => first ?? []),
    ),
  )
}

/** The command that runs the first few of these cases alone. */
export function rerunBlocks(record: RunRecord, results: readonly CaseResult[]): Block[] {
  const ids = results.filter(({ outcome }) => outcome !== 'skipped').map(({ id }) => id)
  return ids.length === 0 ? [] : [{ type: 'code', text: rerunCommand(record, ids.slice(0, 3)) }]
}

function casesCell([first, ...others]: CaseResult[]): Cell {
  const note = others.length > 0 ? `and ${formatCount(others.length)} more` : undefined
  return { text: first?.id ?? '', about: first, note }
}

export function warningsSection({ warnings, cases }: RunRecord): Section[] {
  const ofCases = groupBy(
    cases.flatMap((result) => result.warnings),
    (text) => text,
  )
  const counted = [...ofCases].map(([text, all]) => `${text} (${plural(all.length, 'case')})`)
  const [items, rest] = firstOf([...warnings, ...counted], 10)
  return section('Warnings', { type: 'list', items: rest ? [...items, rest] : items })
}
