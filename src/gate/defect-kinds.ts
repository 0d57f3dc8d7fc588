import { isModelCause } from '../causes.ts'
import type { CaseResult } from '../run/result.ts'

export function failsByDefect({ outcome, cause }: CaseResult): boolean {
  return outcome === 'fail' && !isModelCause(cause)
}

/** The kinds of server defect that a result shows, whether or not they made it fail. */
export function defectKinds(result: CaseResult): string[] {
  const { cause, deviations } = result
  return failsByDefect(result) && cause ? [cause, ...deviations] : deviations
}
