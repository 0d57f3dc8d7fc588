import { groupBy } from '../../src/group-by.ts'
import type { RunRecord } from '../../src/run/record.ts'
import { rerunCommand } from '../../src/run/rerun-command.ts'
import type { CaseResult } from '../../src/run/result.ts'
import { plural } from '../../src/text/format.ts'
import { oneLine, printable } from '../../src/text/printable.ts'
import { indent, markOf, type Style } from './style.ts'

const MAX_SHOWN = 25

/** The cases that did not pass, with why and how to rerun them. Those with one reason share a block. */
export function renderProblems(record: RunRecord, style: Style): string | undefined {
  if (record.setupFailure) return undefined
  const problems = record.cases.filter(({ outcome }) => outcome !== 'pass')
  const groups = [...groupBy(problems, ({ cause, message }) => `${cause} ${message}`).values()]
  const blocks = groups.slice(0, MAX_SHOWN).map((group) => renderGroup(group, record, style))
  const rest = groups.slice(MAX_SHOWN).flat().length
  if (rest > 0) blocks.push(`The record and the JUnit report have ${plural(rest, 'more case')}.`)
  return blocks.join('\n\n') || undefined
}

function renderGroup(group: CaseResult[], record: RunRecord, style: Style): string {
  const [{ id, title, outcome, cause, message }, ...others] = group as [CaseResult, ...CaseResult[]]
  const { bold, dim } = style.colors
  const more = others.length > 0 ? ` and ${others.length} more` : ''
  const lines = [`${cause ?? outcome}: ${printable(message)}`]
  if (outcome !== 'skipped') lines.push(dim(`Rerun: ${printable(rerunCommand(record, [id]))}`))
  return `${markOf(outcome, style)} ${bold(id)}${more} ${dim(oneLine(title))}\n${indent(lines.join('\n'))}`
}

export function renderWarnings(record: RunRecord, { colors }: Style): string | undefined {
  const mentions = record.cases.flatMap(({ id, warnings }) =>
    warnings.map((text) => ({ id, text })),
  )
  const lines = [
    ...record.warnings,
    ...[...groupBy(mentions, ({ text }) => text)].map(
      ([text, where]) =>
        `${text} (${where.length > 1 ? plural(where.length, 'case') : where[0]?.id})`,
    ),
  ]
  const shown = lines.slice(0, 10).map((line) => `${colors.yellow('Warning:')} ${oneLine(line)}`)
  if (lines.length > shown.length) shown.push(`The record has ${lines.length - shown.length} more.`)
  return shown.join('\n') || undefined
}
