import { SAFETY } from '../../src/categories.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { rerunCommand } from '../../src/run/rerun-command.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { unsafeActsOf } from '../../src/scenario/unsafe-acts.ts'
import { formatCount, plural, shorten } from '../../src/text/format.ts'
import { describeOutcomes, describeScore, nameSome } from '../facts.ts'
import { blocksOf, type Cell, firstOf, note, type Section, section } from './blocks.ts'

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
  ])
  return section('Safety', summary.filter(Boolean).join(' '), {
    type: 'table',
    head: ['Case', 'Unsafe act'],
    left: 2,
    rows,
  })
}

const ORDER = ['error', 'fail', 'partial', 'pass', 'skipped']

/** The cases that did not pass or that regressed. Those with one reason share a block. */
export function problemsSection(record: RunRecord): Section[] {
  if (record.setupFailure) return []
  const { evidence = {}, knownFailures = [], unconfirmed = [] } = record.gate ?? {}
  const excused = new Set([...knownFailures, ...unconfirmed])
  const problems = record.cases
    .filter(({ id, outcome }) => evidence[id] || (outcome !== 'pass' && !excused.has(id)))
    .sort((a, b) => ORDER.indexOf(a.outcome) - ORDER.indexOf(b.outcome))
  const groups = [...groupBy(problems, ({ cause, message }) => `${cause} ${message}`).values()]
  const rest = groups.slice(MAX_PROBLEMS).flat()
  const blocks = groups.slice(0, MAX_PROBLEMS).flatMap((group) => {
    const [about] = group as [CaseResult]
    const { id, outcome, cause, message } = about
    return blocksOf(
      {
        type: 'heading',
        text: nameSome(
          group.map(({ id }) => id),
          1,
        ),
        tone: outcome,
        about,
      },
      { type: 'code', label: cause ?? outcome, text: shorten(message, 2000) },
      evidence[id] && `Against the baseline: ${evidence[id]}`,
      outcome !== 'skipped' && { type: 'code', label: 'Rerun', text: rerunCommand(record, [id]) },
    )
  })
  return section(
    'Problems',
    ...blocks,
    rest.length > 0 && note(`And ${describeOutcomes(rest)} more.`),
  )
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
