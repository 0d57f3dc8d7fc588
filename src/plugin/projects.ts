import { basename, dirname, join, relative, sep } from 'node:path'
import type { Plugin, UserWorkspaceConfig } from 'vitest/config'
import type { Vitest } from 'vitest/node'
import { ownModule } from '../own-package.ts'
import { type ResolvedTarget, resolveTarget } from '../session/resolve-target.ts'
import { escapeRegExp } from '../text/escape-regexp.ts'
import { TAGS } from './tags.ts'
import './channel.ts'
import type { TargetOptions } from '../../suites/index.ts'
import type { Invocation } from './invocation.ts'
import { ToolEvalReporter } from './reporter.ts'
import { rerunOnSave } from './rerun-on-save.ts'
import {
  adaptVitest,
  addReporter,
  filtersTests,
  namesProjects,
  wantsUpdate,
} from './vitest-internals.ts'

const ENTRY = ownModule('src/plugin/tool-eval')
/** Vite would compile these again when the package is linked, and so not under node_modules. */
const BUILT_FILES = new RegExp(
  `${escapeRegExp(join(ENTRY, '../../..').replaceAll(sep, '/'))}/(chunks|src)/.*\\.js$`,
)

/** `Own` types the settings of your own suites. */
export interface ToolEvalOptions<Own = unknown> {
  /** The servers to test. Each becomes a Vitest project of its name. */
  targets: Record<string, TargetOptions & Own>
  /** Settings for every target that does not give its own. */
  defaults?: TargetOptions & Own
  /** One JUnit file for all the targets that run. */
  junit?: string
}

type InTurn = <T>(work: () => Promise<T>) => Promise<T>

export function createTargetProjects(
  options: ToolEvalOptions,
  invocation?: Invocation,
): UserWorkspaceConfig[] {
  // Vitest sets its projects up all at once, and the targets must keep the config's order.
  let queue: Promise<unknown> = Promise.resolve()
  const inTurn: InTurn = (work) => {
    const turn = queue.then(work)
    queue = turn.catch(() => undefined)
    return turn
  }
  return Object.keys(options.targets).map((name) => ({
    extends: false,
    plugins: [
      targetPlugin(
        (vitest) => inTurn(() => targetOf(name, options, vitest, invocation)),
        invocation,
      ),
    ],
    test: {
      name,
      // `include` takes globs, so the path goes in `dir`, where brackets are only brackets.
      dir: dirname(ENTRY),
      include: [basename(ENTRY)],
      exclude: [],
      tags: TAGS,
      // A thread ends with the main process, and takes its open request with it.
      pool: 'threads',
      fileParallelism: false,
      // The client keeps the deadlines, since only it knows how long a prefill may take.
      testTimeout: 0,
      hookTimeout: 0,
      // The entry must go through Vite to be able to import a user's TypeScript.
      server: { deps: { inline: [/[\\/]plugin[\\/]tool-eval\.js$/], external: [BUILT_FILES] } },
    },
  }))
}

/** Vitest calls this only for projects that `--project` selects. */
function targetPlugin(
  resolve: (vitest: Vitest) => Promise<ResolvedTarget>,
  invocation?: Invocation,
): Plugin {
  return {
    name: 'vitest-tool-eval:target',
    // A scenario file must get the copy that runs it, even in a folder with nothing installed.
    resolveId: {
      order: 'pre',
      async handler(id, importer) {
        if (id === 'vitest-tool-eval') return ownModule('src/main-entry')
        if (id !== 'zod') return undefined
        return (await this.resolve(id, importer)) ?? this.resolve(id, ENTRY)
      },
    },
    async configureVitest({ vitest, project }) {
      const { target, narrowed } = await resolve(vitest)
      invocation?.selected.push(target)
      project.provide('toolEvalTarget', target)
      project.provide('toolEvalNarrowed', narrowed || filtersTests(vitest))
      project.provide('toolEvalShard', vitest.config.shard)
      project.provide('toolEvalUi', vitest.config.ui === true)
      adaptVitest(vitest, project, ENTRY)
      addReporter(vitest, ToolEvalReporter, invocation !== undefined).addTarget(project, target)
      if (vitest.config.watch) await rerunOnSave(vitest, project, target, ENTRY)
    },
  }
}

async function targetOf(
  name: string,
  options: ToolEvalOptions,
  vitest: Vitest,
  invocation?: Invocation,
): Promise<ResolvedTarget> {
  const configFile = relative(process.cwd(), vitest.vite.config.configFile ?? '')
  const isUsual = /^vitest?\.config\.[cm]?[jt]s$|^vite\.config\./.test(configFile)
  const configFlags =
    invocation?.hasConfig === false
      ? []
      : [...(isUsual || !configFile ? [] : ['--config', configFile]), '--project', name]
  // -u is mostly meant for the user's own snapshots, and a server may be broken at that moment.
  const update = wantsUpdate(vitest) && (invocation !== undefined || namesProjects(vitest))
  const sources = {
    name,
    flags: invocation?.flags,
    target: options.targets[name],
    defaults: { junit: options.junit, ...options.defaults },
  }
  const resolved = await resolveTarget(sources, vitest.config.root, { configFlags, update })
  if (update && !resolved.target.settings.baseline) {
    vitest.logger.warn(`${name} has no baseline setting, so -u records nothing for it.`)
  } else if (wantsUpdate(vitest) && resolved.target.settings.baseline && !update) {
    vitest.logger.warn(
      `-u leaves the baseline of ${name} alone. To record it, add --project ${name}.`,
    )
  }
  return resolved
}
