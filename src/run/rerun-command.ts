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

type Judged = Pick<CaseResult, 'probabilities' | 'regression'>

/** Without the baseline, a case that holds its own data against it would pass. */
export function baselineFlags({ baseline }: { baseline?: string }, result: Judged): string[] {
  return baseline && (result.probabilities || result.regression) ? ['--baseline', baseline] : []
}

export function rerunOfResult(
  run: { rerunFlags: readonly string[]; settings: { baseline?: string } },
  result: Judged & { id: string },
): string {
  return rerunCommand(run, [result.id], baselineFlags(run.settings, result))
}
