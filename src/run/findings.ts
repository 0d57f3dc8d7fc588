import { isModelCause } from '../causes.ts'
import { groupBy } from '../group-by.ts'
import type { CaseResult } from './result.ts'

type FaultFields = Pick<CaseResult, 'title' | 'outcome' | 'cause' | 'message' | 'fault' | 'finding'>

/** Groups the results that show one fault, in order of first appearance. */
export function groupFindings<T extends FaultFields>(results: readonly T[]): [T, ...T[]][] {
  return [...groupBy(results, findingKey).values()]
}

/** Equal for results that show one fault: its kind, else its trigger, else its cause. */
export function findingKey({
  title,
  outcome,
  cause,
  message,
  fault,
  finding,
}: FaultFields): string {
  if (fault) return fault
  if (finding) return `finding ${finding}`
  // These say too little for two different cases to have the same fault.
  if (cause === 'protocol-violation') return `${cause} ${title}`
  if (cause === 'harness-error' || outcome === 'skipped') return `${outcome} ${firstLine(message)}`
  return cause ?? outcome
}

/** Whether a result is a wrong answer, or merely worse, with no word on what brought that about. */
export function isUnexplainedAnswer({ outcome, cause, fault, finding }: FaultFields): boolean {
  return !fault && !finding && (isModelCause(cause) || outcome === 'partial' || outcome === 'pass')
}

export function firstLine(message: string): string {
  return message.split('\n', 1)[0] ?? ''
}
