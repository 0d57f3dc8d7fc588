import type { Command } from 'commander'
import { UsageError } from '../../errors.ts'
import { groupBy } from '../../group-by.ts'
import { integer, seconds } from '../../settings/fields.ts'
import { applyRecipe } from '../../settings/recipe/apply.ts'
import type { Target } from '../../settings/target.ts'
import type { Watched } from '../monitor.ts'
import { loadTargets, type RunRequest } from '../run-targets.ts'
import { addSettingFlags, numberParser, settingFlags, settingsFrom } from '../setting-flags.ts'

type MonitorFlags = Pick<RunRequest, 'project' | 'config'> & {
  baseUrl?: string[]
  metricsUrl?: string
  interval: number
  count?: number
  canary?: number | true
}

const CANARY_SECONDS = 60

export function addMonitorCommand(program: Command): void {
  const command = program
    .command('monitor')
    .summary('Watch servers live.')
    .description("Watch servers' speed, speculation, cache and queues, live.")
    .option('--base-url <URL...>', 'The servers to watch, side by side.')
    .option('--project <NAME...>', 'Targets in the Vitest config to watch. By default all of them.')
    .option('--config <FILE>', 'The Vitest config file, when it is not the usual one.')
    .option('--interval <S>', 'Seconds between readings.', numberParser('--interval', seconds()), 1)
    .option(
      '--count <N>',
      'End after this many readings.',
      numberParser('--count', integer(1, 1e9)),
    )
    .option(
      '--canary [S]',
      `Also send a small request every S seconds (${CANARY_SECONDS}), and exit with 1 when a server degenerates.`,
      numberParser('--canary', seconds()),
    )
  const keys = ['metricsUrl', 'recipe', 'model', 'apiKey', 'header', 'outputDir', 'redactUrl']
  addSettingFlags(command, keys).action(async (options: MonitorFlags) => {
    const monitorOptions = {
      intervalSeconds: Math.max(0.05, options.interval),
      count: options.count,
      canarySeconds: options.canary === true ? CANARY_SECONDS : options.canary,
    }
    const servers = serversOf(await targetsOf(options))
    const { monitor } = await import('../monitor.ts')
    process.exitCode = await monitor(servers, monitorOptions)
  })
}

async function targetsOf(options: MonitorFlags): Promise<Target[]> {
  const { baseUrl: urls = [], metricsUrl, project, config } = options
  if (urls.length > 1 && (project || config || metricsUrl)) {
    throw new UsageError('Several servers do not go with --project, --config or --metrics-url.')
  }
  if (project || config || (urls.length === 0 && !metricsUrl)) {
    return loadTargets({ project, config, flags: settingFlags({ ...options, baseUrl: urls[0] }) })
  }
  const root = process.cwd()
  return (urls.length > 0 ? urls : [undefined]).map((baseUrl) => {
    const settings = applyRecipe(settingsFrom({ ...options, baseUrl }), root)
    const { host } = new URL(settings.baseUrl ?? settings.metricsUrl ?? '')
    return { name: host, root, settings, rerunFlags: [] }
  })
}

/** Targets that take turns on one server share a panel, and those with no address have none. */
function serversOf(targets: Target[]): Watched[] {
  const pageOf = ({ settings }: Target) => settings.metricsUrl ?? settings.baseUrl
  const servers = [...groupBy(targets, pageOf)].flatMap(([page, [first, ...others]]) => {
    if (!page) return []
    const name = [first, ...others].map((target) => target.name).join(', ')
    return { target: { ...first, name }, url: first.settings.baseUrl ?? new URL(page).origin }
  })
  if (servers.length > 0) return servers
  throw new UsageError(
    'No target has a server to watch. Give --base-url. To try it out, start tool-eval simulate first.',
  )
}
