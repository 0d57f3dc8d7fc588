import { resolve } from 'node:path'
import type { TestProject, Vitest } from 'vitest/node'
import { findIncluded, isYaml } from '../run/included-files.ts'
import type { Target } from '../settings/target.ts'

/** Editors write a file in several steps. */
const SETTLE_MS = 150

/**
 * In watch mode, reruns the cases of a user's file when it is saved. Vitest cannot tell by itself,
 * since a target's one test file imports them by a path that is known only as it runs.
 */
export async function rerunOnSave(
  vitest: Vitest,
  project: TestProject,
  { root, settings: { include = [] } }: Target,
  entry: string,
): Promise<void> {
  // A file that is missing for the moment is reported by the run.
  const included = (): Promise<string[]> => findIncluded(include, root).catch(() => [])
  const saved = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  let running = Promise.resolve()

  const isImported = (file: string): boolean =>
    Object.values(project.vite.environments).some(
      ({ moduleGraph }) => moduleGraph.getModulesByFile(file)?.size,
    )

  async function rerun(): Promise<void> {
    await vitest.waitForTestRunEnd()
    const files = await included()
    const changed = [...saved]
    saved.clear()
    const { toolListsOf } = await import('../scenario/yaml/tool-list.ts')
    const namesToolList = (file: string): boolean =>
      isYaml(file) && toolListsOf(file).some((list) => changed.includes(list))
    const hasHelper = changed.some((file) => !files.includes(file) && isImported(file))
    const stale = files.filter((file) => changed.includes(file) || hasHelper || namesToolList(file))
    if (stale.length === 0) return
    project.provide('toolEvalSaved', stale)
    await vitest.rerunTestSpecifications([project.createSpecification(entry)])
    project.provide('toolEvalSaved', undefined)
  }

  const { watcher } = vitest.vite
  watcher.add(await included())
  for (const event of ['change', 'add'] as const) {
    watcher.on(event, (file) => {
      saved.add(resolve(file))
      clearTimeout(timer)
      timer = setTimeout(() => {
        running = running.then(rerun).catch((error: unknown) => vitest.logger.error(error))
      }, SETTLE_MS)
    })
  }
}
