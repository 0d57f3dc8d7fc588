import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import type { CaseResult, Outcome } from '../../src/run/result.ts'
import { shorten } from '../../src/text/format.ts'
import { type Cell, type Section, section } from './blocks.ts'

/** From the gravest down. */
const MARKS: Record<Outcome, string> = {
  fail: '✗',
  error: '?',
  partial: '~',
  pass: '✓',
  skipped: '–',
}
const GRAVITY = Object.keys(MARKS)

/** A table for each checklist that cases name, with a row for each thing that they check. */
export function checklistSections({ cases }: RunRecord): Section[] {
  const listed = cases.filter(({ checklist, untried }) => checklist && !untried)
  return [...groupBy(listed, ({ checklist }) => checklist?.title ?? '')].flatMap(([title, own]) => {
    const rows = [...groupBy(own, ({ checklist }) => checklist?.row ?? '')].flatMap(rowsOf)
    return section(title, { type: 'table', head: ['', ''], left: 2, rows })
  })
}

/** A part has a row only where it went wrong, and otherwise than the whole. */
function rowsOf([row, results]: [string, CaseResult[]]): Cell[][] {
  const gravest = [...groupBy(results, ({ checklist }) => checklist?.part).values()].flatMap(
    (trials) =>
      trials
        .toSorted((a, b) => GRAVITY.indexOf(a.outcome) - GRAVITY.indexOf(b.outcome))
        .slice(0, 1),
  )
  const whole = gravest.find(({ checklist }) => !checklist?.part)
  const sayingOf = ({ finding, message }: CaseResult): string => finding ?? message
  const isNews = (part: CaseResult): boolean =>
    !whole ||
    (part.outcome !== 'pass' && part.outcome !== 'skipped' && sayingOf(part) !== sayingOf(whole))
  const parts = gravest.filter((result) => result !== whole && isNews(result))
  return [
    [row, whole ? cellOf(whole) : `${MARKS.skipped} not tried`],
    ...parts.map((result) => [
      { text: result.checklist?.part ?? '', indent: true },
      cellOf(result),
    ]),
  ]
}

function cellOf(result: CaseResult): Cell {
  const { outcome, message } = result
  const [said = ''] = message.split('\n')
  return { text: `${MARKS[outcome]} ${shorten(said, 160)}`.trim(), tone: outcome, about: result }
}
