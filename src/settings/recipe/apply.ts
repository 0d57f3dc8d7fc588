import { resolve } from 'node:path'
import { UsageError } from '../../errors.ts'
import { normalizeBaseUrl } from '../base-url.ts'
import { RECIPE_COMMAND } from '../groups/server.ts'
import type { Settings } from '../schema.ts'
import { type Recipe, readRecipe } from './read.ts'
import { defaultPort, detaches, readServerFlags, type ServerFlags } from './server-flags.ts'

/** What starts a target's server, by its settings. */
export interface LaunchPlan {
  recipe?: Recipe
  /** Absent when the server is not ours to start. */
  command?: string
}

export function planLaunch(settings: Settings, root: string): LaunchPlan {
  const recipe = settings.recipe ? readRecipe(resolve(root, settings.recipe)) : undefined
  if (settings.launch !== RECIPE_COMMAND) return { recipe, command: settings.launch }
  if (recipe?.command) return { recipe, command: recipe.command }
  throw new UsageError(
    recipe
      ? `The recipe ${settings.recipe} has no command. Give --launch the command that starts the server.`
      : `--launch ${RECIPE_COMMAND} needs a recipe. Name one with --recipe.`,
  )
}

/** Fills what the settings leave unset from their recipe and launch command. It runs neither. */
export function applyRecipe(settings: Settings, root: string): Settings {
  const { recipe, command } = planLaunch(settings, root)
  if (!recipe && !command) return settings
  if (settings.simulator) {
    throw new UsageError('--simulator does not go with --recipe or --launch. Keep one of them.')
  }
  if (command && detaches(command)) {
    throw new UsageError(
      'The launch command detaches its container, which then could not be stopped. Drop -d, and add --rm.',
    )
  }
  const written = recipe ? flagsOfRecipe(recipe) : {}
  const launched = readServerFlags(command ?? '')
  const { host, port = defaultPort(command) } = launched.port ? launched : written
  const key = launched.apiKey ?? written.apiKey
  return {
    ...settings,
    baseUrl: settings.baseUrl ?? addressOf(host ?? launched.host, port),
    // The key is for the server that the command starts, and so goes to no address given apart.
    apiKey: settings.apiKey ?? (settings.baseUrl ? undefined : literal(key)),
    model: settings.model ?? literal(launched.servedName ?? written.servedName ?? written.model),
    contextSize: settings.contextSize ?? (recipe && tokensOf(launched.window ?? written.window)),
  }
}

/** The command counts first, since a default that it does not use never reaches the server. */
function flagsOfRecipe({ command, defaults, runtime, model }: Recipe): ServerFlags {
  const flags = readServerFlags(command ?? '')
  return {
    host: flags.host ?? defaults.get('host'),
    port: flags.port ?? defaults.get('port') ?? defaultPort(command ?? runtime ?? 'vllm'),
    servedName: flags.servedName ?? defaults.get('served_model_name'),
    model: flags.model ?? model,
    window: command ? flags.window : defaults.get('max_model_len'),
    apiKey: flags.apiKey,
  }
}

/** A value that a shell or a missing default has yet to fill in is unknown. */
function literal(value: string | undefined): string | undefined {
  return value && !/[${`]/.test(value) ? value : undefined
}

function addressOf(host: string | undefined, port: string | undefined): string {
  const name = literal(host?.replace(/^\[?::\]?$/, '')) ?? '127.0.0.1'
  const bracketed = /^[\da-f]*:/i.test(name) ? `[${name}]` : name
  const address = /^[1-9]\d*$/.test(port ?? '') && normalizeBaseUrl(`${bracketed}:${port}`)
  if (address) return address
  throw new UsageError(
    `Cannot tell the server's port from its command${port ? `, which gives ${port}` : ''}. Give its address with --base-url.`,
  )
}

/** As vLLM reads it: `k` is 1,000 and `K` is 1,024. `auto`, -1 and 0 leave it to the server. */
function tokensOf(window: string | undefined): number | undefined {
  const [, digits, unit = ''] = /^(\d+(?:\.\d+)?)([kKmM]?)$/.exec(window ?? '') ?? []
  const scale = { k: 1e3, K: 2 ** 10, m: 1e6, M: 2 ** 20 }[unit] ?? 1
  return Math.floor(Number(digits) * scale) || undefined
}
