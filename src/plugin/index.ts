import type { Plugin } from 'vitest/config'
import { registerBuiltIns, type TargetOptions } from '../../suites/index.ts'
import { UsageError } from '../errors.ts'
import { isRecord } from '../json.ts'
import { didYouMean } from '../text/nearest.ts'
import { invocationOf } from './invocation.ts'
import { createTargetProjects, type ToolEvalOptions } from './projects.ts'

export type { TargetOptions, ToolEvalOptions }

/** Makes each target a Vitest project, with one test for each of its cases. */
export function toolEval<Own = unknown>(options: ToolEvalOptions<NoInfer<Own>>): Plugin {
  checkOptions(options)
  registerBuiltIns()

  return {
    name: 'vitest-tool-eval',
    config(config) {
      const invocation = invocationOf(config)
      invocation?.targets.push(...Object.keys(options.targets))
      config.test ??= {}
      const { test } = config
      // In a terminal Vitest would otherwise wait for changes, holding a finished run open.
      // The UI needs that wait. Its flag is not in the config yet.
      test.watch ??= !invocation && process.argv.some((word) => /^--ui(=true)?$/.test(word))

      const targets = createTargetProjects(options, invocation)
      // Naming any project drops the root's own tests, so they become a project too.
      const own = test.projects ?? [
        { extends: true as const, test: { name: test.name ?? 'tests' } },
      ]
      test.projects = [...(invocation ? [] : own), ...targets]
    },
  }
}

function checkOptions(options: ToolEvalOptions): void {
  const known = ['targets', 'defaults', 'junit']
  const unknown = Object.keys(options ?? {}).find((key) => !known.includes(key))
  if (unknown) {
    const hint = didYouMean(unknown, known) || ' A setting goes under defaults or a target.'
    throw new UsageError(`toolEval has no option ${unknown}.${hint}`)
  }
  if (!isRecord(options?.targets) || Object.keys(options.targets).length === 0) {
    throw new UsageError(
      "toolEval needs a target, as in toolEval({ targets: { local: { baseUrl: 'http://localhost:8000' } } }).",
    )
  }
}
