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

/** A case that held itself against the baseline has nothing to fail by without it. */
export function rerunOfResult(
  run: { rerunFlags: readonly string[]; settings: { baseline?: string } },
  { id, regression }: Pick<CaseResult, 'id' | 'regression'>,
): string {
  const { baseline } = run.settings
  return rerunCommand(run, [id], regression && baseline ? ['--baseline', baseline] : [])
}
