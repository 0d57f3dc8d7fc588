import { canAsk } from '../../session/can-ask.ts'
import type { RunRequest } from '../run-targets.ts'

/** What plain `tool-eval` should run, by a menu. `undefined` when it has flags or nobody to ask. */
export async function offerMenu(): Promise<RunRequest | undefined> {
  if (process.argv.length > 2 || !canAsk()) return undefined
  return (await import('./menu.ts')).chooseRun()
}
