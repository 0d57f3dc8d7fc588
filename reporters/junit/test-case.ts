import type { RunRecord } from '../../src/run/record.ts'
import { rerunOfResult } from '../../src/run/rerun-command.ts'
import { type CaseResult, isFailure } from '../../src/run/result.ts'
import { EXCUSES } from '../../src/run/sections/gate.ts'
import { describeChange } from '../facts.ts'
import { diagnosisText } from './diagnosis.ts'

/** A `<testcase>` before it is written. */
export interface JUnitCase {
  name: string
  seconds: number
  /** Absent when it passed. */
  problem?: { kind: 'failure' | 'error' | 'skipped'; type?: string; message: string; body?: string }
  output?: string
}

export function toJUnitCase(
  result: CaseResult,
  record: RunRecord,
  excuses: Map<string, string>,
): JUnitCase {
  const { id, title, outcome, cause, message, warnings, excerpt } = result
  const failed = isFailure(result, record.settings.strict)
  const regression = record.gate?.evidence?.[id]
  const excuse = failed && !regression && (record.update ? EXCUSES.known : excuses.get(id))
  const details = [
    regression && `Regression: ${regression}.`,
    message,
    diagnosisText(record, id),
    excerpt,
    `Rerun: ${rerunOfResult(record, result)}`,
  ]
    .filter(Boolean)
    .join('\n\n')
  const notes = warnings.map((warning) => `Warning: ${warning}`)
  if (excuse) notes.unshift(details)
  if (outcome === 'partial' && !failed && !regression) notes.unshift(`Partial: ${details}`)

  const problem = (): JUnitCase['problem'] => {
    if (regression) {
      return { kind: 'failure', type: cause ?? 'regression', message: regression, body: details }
    }
    if (excuse) return { kind: 'skipped', message: `${excuse}: ${cause ?? outcome}: ${message}` }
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

/** What is wrong with a run as a whole, so that a dashboard never shows it as all green. */
export function runLevelCases(record: RunRecord): JUnitCase[] {
  return [...undoneCases(record), ...gateCases(record), ...unsoundCases(record)]
}

function gateCases({ gate, update }: RunRecord): JUnitCase[] {
  if (update?.refusal) return [runError('the baseline was recorded', update.refusal)]
  if (!gate || gate.verdict === 'pass') return []
  const problem = {
    kind: gate.verdict === 'regressed' ? ('failure' as const) : ('error' as const),
    type: gate.verdict,
    message: gate.reasons[0] ?? gate.verdict,
    body: [...gate.reasons, ...gate.changes.map(describeChange)].join('\n'),
  }
  return [{ name: 'the gate passes', seconds: 0, problem }]
}

function undoneCases({ status, missing, setupFailure }: RunRecord): JUnitCase[] {
  if (missing.length === 0 && status !== 'interrupted') return []
  const message =
    setupFailure?.message ?? `the run is ${status}: ${missing.length} of its cases did not run`
  return [runError('every selected case ran', message, missing.join('\n'))]
}

/** A gate or a refusal to record would name these itself. */
function unsoundCases(record: RunRecord): JUnitCase[] {
  const { gate, update, flaws = [], cases, shard } = record
  if (gate || update) return []
  const isBlank = !shard && cases.length > 0 && cases.every(({ outcome }) => outcome === 'skipped')
  const reasons = isBlank ? [...flaws, 'Every case was skipped, so nothing was scored.'] : flaws
  const [message] = reasons
  if (message === undefined) return []
  return [runError('the run was measured', message, reasons.join('\n'))]
}

function runError(name: string, message: string, body?: string): JUnitCase {
  return { name, seconds: 0, problem: { kind: 'error', type: 'harness-error', message, body } }
}
