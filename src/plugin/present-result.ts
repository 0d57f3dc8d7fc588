import type { TestContext } from 'vitest'
import { PlainError } from '../errors.ts'
import { rerunCommand } from '../run/rerun-command.ts'
import { type CaseResult, isFailure } from '../run/result.ts'
import type { Target } from '../settings/target.ts'
import { oneLine, printable } from '../text/printable.ts'

/** Ends a Vitest test the way its case ended. Vitest has no partial or error state of its own. */
export async function presentResult(
  result: CaseResult,
  target: Target,
  { task, skip, annotate }: TestContext,
): Promise<void> {
  const { id, outcome, cause, message } = result
  task.meta.toolEval = result
  if (outcome === 'skipped') skip(oneLine(message))
  if (outcome === 'error' || isFailure(result, target.settings.strict)) {
    const text = `${cause ?? outcome}: ${message}\nRerun: ${rerunCommand(target, [id])}`
    throw new PlainError(outcome === 'error' ? 'InfraError' : 'CaseFailure', printable(text))
  }
  if (outcome === 'partial') await annotate(`partial: ${printable(message)}`, 'warning')
}
