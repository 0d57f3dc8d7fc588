import type { FailCause } from '../causes.ts'
import type { CaseResult } from '../run/result.ts'

/** Failures that a sound server passes on from its model. */
const MODEL_CAUSES: readonly FailCause[] = ['schema-violation', 'turn-limit', 'wrong-behaviour']

export function failsByDefect({ outcome, cause }: CaseResult): boolean {
  return outcome === 'fail' && !MODEL_CAUSES.some((known) => known === cause)
}

/** The kinds of server defect that a result shows, whether or not they made it fail. */
export function defectKinds(result: CaseResult): string[] {
  const { cause, deviations } = result
  return failsByDefect(result) && cause ? [cause, ...deviations] : deviations
}
