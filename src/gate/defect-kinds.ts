import type { FailCause } from '../causes.ts'
import type { CaseResult } from '../run/result.ts'

/** Failures that a sound server passes on from its model. */
const MODEL_CAUSES: readonly FailCause[] = ['schema-violation', 'turn-limit', 'wrong-behaviour']

/** The kinds of server defect that a result shows, whether or not they made it fail. */
export function defectKinds({ outcome, cause, deviations }: CaseResult): string[] {
  const isDefect = outcome === 'fail' && !MODEL_CAUSES.some((known) => known === cause)
  return isDefect && cause ? [cause, ...deviations] : deviations
}
