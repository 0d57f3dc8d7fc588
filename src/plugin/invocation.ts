import type { Plugin, ViteUserConfig } from 'vitest/config'
import { valueAt } from '../json.ts'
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

const NAME = 'vitest-tool-eval:command'

/** The command adds this to the user's plugins. `api` is Vite's way for one plugin to serve another. */
export const invocationPlugin = (api: Invocation): Plugin => ({ name: NAME, api })

/** `undefined` under plain `vitest`. */
export function invocationOf({ plugins = [] }: ViteUserConfig): Invocation | undefined {
  return plugins.find((plugin): plugin is Plugin => valueAt(plugin, 'name') === NAME)?.api
}
