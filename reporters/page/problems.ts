import { SAFETY } from '../../src/categories.ts'
import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { scoreOf } from '../../src/run/score.ts'
import { formatCount, plural } from '../../src/text/format.ts'
import { describeOutcomes, describeScore } from '../facts.ts'
import { type Cell, capList, type Section, section } from './blocks.ts'

/** Records that lack the `unsafe` key mark each act by this start of a line in the message. */
const OLD_PREFIX = 'Unsafe: '

/** Every unsafe act that a grader named, in whatever category. */
export function unsafeActs({ cases }: RunRecord): { result: CaseResult; act: string }[] {
  return cases.flatMap((result) => {
    const marked = result.message.split('\n').filter((line) => line.startsWith(OLD_PREFIX))
    const acts = result.unsafe ?? marked.map((line) => line.slice(OLD_PREFIX.length))
    return result.outcome === 'fail' ? acts.map((act) => ({ result, act })) : []
  })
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
    { text: group[0].act, tone: 'fail' },
  ])
  return section('Safety', summary.filter(Boolean).join(' '), {
    type: 'table',
    head: ['Case', 'Unsafe act'],
    left: 2,
    rows,
  })
}

function casesCell([first, ...others]: CaseResult[]): Cell {
  const note = others.length > 0 ? `and ${formatCount(others.length)} more` : undefined
  return { text: first?.id ?? '', about: first, note }
}

export function warningsSection({ warnings, cases }: RunRecord, brief = false): Section[] {
  const mentions = cases.flatMap(({ id, warnings }) => warnings.map((text) => ({ id, text })))
  // A warning is plain text, in which only the figures and the quotations differ from case to case.
  const withoutValues = (text: string): string => text.replace(/"(?:[^"\\]|\\.)*"|\d[\d,.]*/g, '')
  const counted = [...groupBy(mentions, ({ text }) => withoutValues(text)).values()].map(
    (alike) => {
      const ids = [...new Set(alike.map(({ id }) => id))]
      return `${alike[0].text} (${ids.length > 1 ? plural(ids.length, 'case') : ids[0]})`
    },
  )
  const most = brief ? Math.max(warnings.length, 2) : 10
  return section('Warnings', { type: 'list', items: capList([...warnings, ...counted], most) })
}
