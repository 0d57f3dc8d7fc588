import { existsSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { CliOptions, Vitest } from 'vitest/node'
import { isUsageError, messageOf, UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { type Invocation, invocationPlugin } from '../plugin/invocation.ts'
import { type ResolvedTarget, resolveTarget } from '../session/resolve-target.ts'
import { readEnvironment } from '../settings/environment.ts'
import { flagOf } from '../settings/setting.ts'
import type { Target } from '../settings/target.ts'
import { didYouMean } from '../text/nearest.ts'

export const CONFIG_FILE = /^vite(st)?\.config\.[cm]?[jt]s$/

/** Where Vitest keeps blob reports, so that either command can merge them. */
const BLOBS = '.vitest-reports'

/** Any of these makes a target of its own, unless one of the config's is picked. */
const SERVER_SETTINGS = ['baseUrl', 'simulator', 'recipe', 'launch']
const SERVER_VARIABLES = ['TOOL_EVAL_BASE_URL', 'TOOL_EVAL_DEFAULT_BASE_URL', 'TOOL_EVAL_SIMULATOR']

export interface RunRequest {
  flags: Record<string, unknown>
  project?: string[]
  config?: string
  /** As in `1/4`. */
  shard?: string
  mergeReports?: boolean
}

/** Runs targets, reports on them and sets the exit code. */
export async function runTargets(request: RunRequest): Promise<void> {
  const { shard, mergeReports } = request
  const plain = shard === undefined && !mergeReports && (await targetOfFlags(request))
  // Vitest loads the user's code and carries shards. Any other run is spared the time that it takes.
  if (plain && !plain.target.settings.include) {
    return (await import('./run-directly.ts')).runDirectly(plain)
  }
  await withVitest(request, (vitest) =>
    mergeReports ? vitest.mergeReports(BLOBS) : vitest.start(),
  )
}

/** The selected targets with their settings, from the config file or the flags. Nothing runs. */
export async function loadTargets(request: RunRequest): Promise<Target[]> {
  const plain = await targetOfFlags(request)
  return plain ? [plain.target] : withVitest(request, async (_, targets) => targets)
}

/** `undefined` when the targets are those of a config file. */
async function targetOfFlags(request: RunRequest): Promise<ResolvedTarget | undefined> {
  if (usesConfig(request)) return undefined
  return resolveTarget({ name: 'default', flags: request.flags }, process.cwd())
}

async function withVitest<T>(
  request: RunRequest,
  use: (vitest: Vitest, targets: Target[]) => Promise<T>,
): Promise<T> {
  const { flags, project, config } = request
  const invocation: Invocation = {
    flags,
    hasConfig: usesConfig(request),
    targets: [],
    selected: [],
  }
  const plugins = [invocationPlugin(invocation)]

  const [{ createVitest }, { toolEval }] = await Promise.all([
    import('vitest/node'),
    import('../plugin/index.ts'),
  ])
  const common = {
    watch: false,
    ...shardOptions(request),
    project: project?.flatMap((name) => name.split(',')),
  }
  const starting = invocation.hasConfig
    ? createVitest('test', { ...common, config }, { plugins, logLevel: 'silent' })
    : createVitest(
        'test',
        { ...common, config: false, cache: false },
        // Nothing but the run's folder is left in the user's.
        {
          plugins: [...plugins, toolEval({ targets: { default: {} } })],
          cacheDir: join(tmpdir(), 'tool-eval'),
        },
      )
  const vitest = await starting.catch((error: unknown) => {
    throw explainStartFailure(error, invocation, common.project)
  })
  try {
    if (invocation.hasConfig) checkTargets(invocation, common.project)
    return await use(vitest, invocation.selected)
  } finally {
    await vitest.close()
  }
}

function shardOptions({ shard, mergeReports }: RunRequest): CliOptions {
  if (mergeReports && !existsSync(BLOBS)) {
    throw new UsageError(`There is no folder ${BLOBS}. Gather the shards' files in it.`)
  }
  if (shard === undefined)
    return { reporters: [{}], mergeReports: mergeReports ? BLOBS : undefined }
  const [, index, count] = /^([1-9]\d*)\/(\d+)$/.exec(shard) ?? []
  if (!(Number(index) <= Number(count)) || mergeReports) {
    throw new UsageError(
      '--shard takes a part and a count, such as 1/4. Merge in a command of its own.',
    )
  }
  const outputFile = join(BLOBS, `blob-${index}-${count}.json`)
  return { shard, reporters: [['blob', { outputFile }]] }
}

/** The Vitest config in this folder, if it has one. */
export function findConfig(): string | undefined {
  return readdirSync('.').findLast((name) => CONFIG_FILE.test(name))
}

/** Says so when a server named on the command line, or by a variable, puts the user's targets aside. */
export function noteIgnoredConfig(request: RunRequest): void {
  const config = findConfig()
  if (!config || usesConfig(request)) return
  if (!/toolEval|tool-eval/.test(readText(config, 'the Vitest config'))) return
  const given = SERVER_SETTINGS.find((key) => request.flags[key])
  const environment = readEnvironment(process.cwd())
  const cause = given ? flagOf(given) : SERVER_VARIABLES.find((name) => environment[name])
  console.error(
    `Note: ${config} is ignored, with its baseline and all its settings, because ${cause} names a server. ` +
      'To use one of its targets, add --project NAME.',
  )
}

function usesConfig({ flags, project, config, mergeReports }: RunRequest): boolean {
  const found = findConfig() !== undefined
  if (config && !existsSync(config)) throw new UsageError(`There is no config file ${config}.`)
  if (project && !config && !found) {
    throw new UsageError(
      '--project needs a Vitest config, and this folder has none. Give --config, or --base-url.',
    )
  }
  if (project || config) return true
  const environment = readEnvironment(process.cwd())
  if (flags.baseUrl !== undefined || SERVER_SETTINGS.some((key) => flags[key])) return false
  if (SERVER_VARIABLES.some((name) => environment[name])) return false
  if (found) return true
  // A dataset may hold finished results. Any other suite then asks for a server by itself.
  if (flags.dryRun || flags.dataset || mergeReports) return false
  if (environment.TOOL_EVAL_RECIPE || environment.TOOL_EVAL_LAUNCH) return false
  throw new UsageError('Name a server with --base-url, or try the built-in one with --simulator.')
}

function checkTargets({ targets }: Invocation, wanted: string[] = []): void {
  if (targets.length === 0) {
    throw new UsageError('The Vitest config does not use toolEval(). Add it, or give --base-url.')
  }
  const unknown = wanted.find((name) => !/[*!]/.test(name) && !targets.includes(name))
  if (unknown === undefined) return
  const known = [...new Set(targets)]
  const hint = didYouMean(unknown, known) || ` It has ${known.join(', ')}.`
  throw new UsageError(`The config has no target ${unknown}.${hint}`)
}

function explainStartFailure(error: unknown, invocation: Invocation, wanted?: string[]): Error {
  const cause = error instanceof AggregateError ? error.errors[0] : error
  if (isUsageError(cause)) return cause
  if (/No projects/.test(messageOf(cause))) checkTargets(invocation, wanted)
  return new UsageError(`Cannot load the Vitest config: ${messageOf(cause)}`)
}
