import type { Target } from '../settings/target.ts'

/** What the command line tells the plugin, which Vitest loads anew from the user's config file. */
export interface Invocation {
  flags: Record<string, unknown>
  /** False when the command made up the target `default`. */
  hasConfig: boolean
  /** The plugin lists its targets here, for the command's error messages. */
  targets: string[]
  /** And here those that were selected, with their settings resolved. */
  selected: Target[]
}

const KEY = Symbol.for('vitest-tool-eval.invocation')
const shared = globalThis as { [KEY]?: Invocation }

export function setInvocation(invocation: Invocation): void {
  shared[KEY] = invocation
}

/** `undefined` under plain `vitest`. */
export function currentInvocation(): Invocation | undefined {
  return shared[KEY]
}
