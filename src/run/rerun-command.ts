import { shellCommand } from '../text/shell.ts'

/** The command that runs these cases alone, in this order, as the run did. */
export function rerunCommand(
  { rerunFlags }: { rerunFlags: readonly string[] },
  caseIds: readonly string[],
  extraFlags: readonly string[] = [],
): string {
  return shellCommand(['npx', 'tool-eval', ...rerunFlags, ...extraFlags, '--cases', ...caseIds])
}
