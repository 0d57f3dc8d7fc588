import type { RunRecord } from '../../src/run/record.ts'
import { rerunCommand } from '../../src/run/rerun-command.ts'
import { type CaseResult, isFailure } from '../../src/run/result.ts'
import { diagnosisText } from './diagnosis.ts'

/** A `<testcase>` before it is written. */
export interface JUnitCase {
  name: string
  seconds: number
  /** Absent when it passed. */
  problem?: { kind: 'failure' | 'error' | 'skipped'; type?: string; message: string; body?: string }
  output?: string
}

export function toJUnitCase(result: CaseResult, record: RunRecord): JUnitCase {
  const { id, title, outcome, cause, message, warnings, excerpt } = result
  const details = [
    message,
    diagnosisText(record, id),
    excerpt,
    `Rerun: ${rerunCommand(record, [id])}`,
  ]
    .filter(Boolean)
    .join('\n\n')
  const notes = warnings.map((warning) => `Warning: ${warning}`)
  const failed = isFailure(result, record.settings.strict)
  if (outcome === 'partial' && !failed) notes.unshift(`Partial: ${details}`)

  const problem = (): JUnitCase['problem'] => {
    if (outcome === 'skipped') return { kind: 'skipped', message }
    if (!failed && outcome !== 'error') return undefined
    const kind = failed ? 'failure' : 'error'
    return { kind, type: cause ?? outcome, message: message.split('\n')[0] ?? '', body: details }
  }
  return {
    name: `${id} ${title}`,
    seconds: result.durationMs / 1000,
    problem: problem(),
    output: notes.join('\n') || undefined,
  }
}

/** What a run left undone, so that a dashboard never shows it as all green. */
export function runLevelCases({ status, missing, setupFailure }: RunRecord): JUnitCase[] {
  if (missing.length === 0 && status !== 'interrupted') return []
  const message =
    setupFailure?.message ?? `the run is ${status}: ${missing.length} of its cases did not run`
  const problem = {
    kind: 'error' as const,
    type: 'harness-error',
    message,
    body: missing.join('\n'),
  }
  return [{ name: 'every selected case ran', seconds: 0, problem }]
}
