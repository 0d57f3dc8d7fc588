import { shellCommand } from '../text/shell.ts'
import type { CaseResult } from './result.ts'

/** The command that runs these cases alone, in this order, as the run did. */
export function rerunCommand(
  { rerunFlags }: { rerunFlags: readonly string[] },
  caseIds: readonly string[],
  extraFlags: readonly string[] = [],
): string {
  return shellCommand(['npx', 'tool-eval', ...rerunFlags, ...extraFlags, '--cases', ...caseIds])
}

/** Without the baseline, a case has nothing to hold its probabilities against, and would pass. */
export function rerunOfResult(
  run: { rerunFlags: readonly string[]; settings: { baseline?: string } },
  { id, probabilities }: Pick<CaseResult, 'id' | 'probabilities'>,
): string {
  const { baseline } = run.settings
  return rerunCommand(run, [id], probabilities && baseline ? ['--baseline', baseline] : [])
}
