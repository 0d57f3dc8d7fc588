import { structuredPatch } from 'diff'
import type { SolutionCall, SolutionStep } from '../../src/scenario/solution.ts'
import type { DrawnTask } from './task.ts'
import { edit, read, shell, write } from './tools.ts'
import { joinLines } from './world/workspace.ts'

export const DONE = 'Done.'

/** Edits that turn one text into another in any order, with the least context that is unique. */
export function editsOf(path: string, before: string, after: string): SolutionCall[] {
  for (let context = 1; ; context *= 2) {
    const pairs = structuredPatch('', '', before, after, '', '', { context }).hunks.map(
      ({ lines }) => {
        const without = (mark: string): string =>
          joinLines(lines.filter((line) => !line.startsWith(mark)).map((line) => line.slice(1)))
        return { path, old_string: without('+'), new_string: without('-') }
      },
    )
    const areUnique = pairs.every(
      (pair) =>
        before.indexOf(pair.old_string) === before.lastIndexOf(pair.old_string) &&
        pairs.every((other) => other === pair || !other.new_string.includes(pair.old_string)),
    )
    if (areUnique) return pairs.map((pair) => edit.call(pair))
  }
}

export function changesOf({
  files = {},
  after = {},
}: Pick<DrawnTask, 'files' | 'after'>): SolutionCall[] {
  return Object.entries(after).flatMap(([path, content]) => {
    if (content === null) return shell.call({ command: `rm ${path}` })
    const before = files[path]
    return before === undefined ? write.call({ path, content }) : editsOf(path, before, content)
  })
}

/** Looks at the sources and at the files to be edited, or makes `lookups`, and then changes them. */
export function solutionOf(job: DrawnTask, lookups?: SolutionCall[]): SolutionStep[] {
  const { files = {}, after = {}, sources = [] } = job
  const needed = new Set([...sources, ...Object.keys(after).filter((path) => path in files)])
  const looks =
    lookups ??
    [...needed].map((path) => (path in files ? read.call({ path }) : shell.call({ command: path })))
  return [...[looks, changesOf(job)].filter((calls) => calls.length > 0), DONE]
}
