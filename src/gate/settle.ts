import { isModelCause } from '../causes.ts'
import { untrialledId } from '../run/case-id.ts'
import type { CaseResult } from '../run/result.ts'
import { failsByDefect } from './defect-kinds.ts'

/** One wrong answer names no cause, and the suites that follow it may. */
const WRONG_ANSWERS = 3

/**
 * Takes each case that is confirmed to have regressed. It tells when more cases would add nothing:
 * the server has shown a defect, or so many answers are wrong that no one case is the story.
 */
export function createSettler(): (regressed: CaseResult) => boolean {
  const wrong = new Set<string>()
  return (regressed) => {
    if (isModelCause(regressed.cause)) wrong.add(untrialledId(regressed.id))
    const isRefused = regressed.outcome === 'error' && regressed.regression !== undefined
    return failsByDefect(regressed) || isRefused || wrong.size >= WRONG_ANSWERS
  }
}
