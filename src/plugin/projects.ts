import { basename, dirname, join, relative, sep } from 'node:path'
import type { Plugin, UserWorkspaceConfig } from 'vitest/config'
import type { Vitest } from 'vitest/node'
import { ownModule } from '../own-package.ts'
import { resolveWithSuites } from '../session/resolve-target.ts'
import { readEnvironment } from '../settings/environment.ts'
import { applyRecipe } from '../settings/recipe/apply.ts'
import { affects } from '../settings/schema.ts'
import { createTarget, type Target } from '../settings/target.ts'
import { escapeRegExp } from '../text/escape-regexp.ts'
import { TAGS } from './tags.ts'
import './channel.ts'
import type { ToolEvalOptions } from './index.ts'
import { currentInvocation } from './invocation.ts'
import { ToolEvalReporter } from './reporter.ts'
import { rerunOnSave } from './rerun-on-save.ts'
import { adaptVitest, addReporter, filtersTests, wantsUpdate } from './vitest-internals.ts'

const ENTRY = ownModule('src/plugin/tool-eval')
/** Vite would compile these again when the package is linked, and so not under node_modules. */
const BUILT_FILES = new RegExp(
  `${escapeRegExp(join(ENTRY, '../../..').replaceAll(sep, '/'))}/(chunks|src)/.*\\.js$`,
)

type InTurn = <T>(work: () => Promise<T>) => Promise<T>

export function createTargetProjects(options: ToolEvalOptions): UserWorkspaceConfig[] {
  // Vitest sets its projects up all at once, and the targets must keep the config's order.
  let queue: Promise<unknown> = Promise.resolve()
  const inTurn: InTurn = (work) => {
    const turn = queue.then(work)
    queue = turn.catch(() => undefined)
    return turn
  }
  return Object.keys(options.targets).map((name) => ({
    extends: false,
    plugins: [targetPlugin(name, options, inTurn)],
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
function targetPlugin(name: string, options: ToolEvalOptions, inTurn: InTurn): Plugin {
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
      const { target, narrowed } = await inTurn(() => resolveTarget(name, options, vitest))
      currentInvocation()?.selected.push(target)
      project.provide('toolEvalTarget', target)
      project.provide('toolEvalNarrowed', narrowed)
      project.provide('toolEvalShard', vitest.config.shard)
      project.provide('toolEvalUi', vitest.config.ui === true)
      adaptVitest(vitest, project, ENTRY)
      addReporter(vitest, ToolEvalReporter).addTarget(project, target)
      if (vitest.config.watch) await rerunOnSave(vitest, project, target, ENTRY)
    },
  }
}

async function resolveTarget(
  name: string,
  options: ToolEvalOptions,
  vitest: Vitest,
): Promise<{ target: Target; narrowed: boolean }> {
  const { root } = vitest.config
  const invocation = currentInvocation()
  const resolved = await resolveWithSuites(
    {
      name,
      flags: invocation?.flags,
      environment: readEnvironment(root),
      target: options.targets[name],
      defaults: { junit: options.junit, ...options.defaults },
    },
    root,
  )
  const configFile = relative(process.cwd(), vitest.vite.config.configFile ?? '')
  const isUsual = /^vitest?\.config\.[cm]?[jt]s$|^vite\.config\./.test(configFile)
  const configFlags =
    invocation?.hasConfig === false
      ? []
      : [...(isUsual || !configFile ? [] : ['--config', configFile]), '--project', name]
  const settings = applyRecipe(resolved.settings, root)
  if (wantsUpdate(vitest)) {
    if (settings.baseline) settings.update = true
    else vitest.logger.warn(`${name} has no baseline setting, so -u records nothing for it.`)
  }
  if (invocation?.flags.cases && !settings.update) {
    // A rerun command must show its cases' own outcomes, whatever gate the config file sets.
    for (const key of ['baseline', 'minScore'] as const) {
      if (!resolved.overridden.includes(key)) settings[key] = undefined
    }
  }
  return {
    target: createTarget(name, root, { ...resolved, settings }, configFlags),
    narrowed: filtersTests(vitest) || resolved.overridden.some((key) => affects(key, 'selection')),
  }
}
