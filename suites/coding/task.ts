import type { Trace } from '../../src/matchers/trace.ts'
import type { Random } from '../../src/random.ts'
import type { SolutionStep } from '../../src/scenario/solution.ts'
import type { Recall } from './history.ts'
import type { BySize } from './session.ts'
import type { Files, Workspace } from './world/workspace.ts'

/** One draw of a task. */
export interface DrawnTask {
  user: string | [string, ...string[]]
  /** Laid over the shared repository. */
  files?: Files
  scripts?: Workspace['scripts']
  outsideChanges?: Workspace['outsideChanges']
  /** The files that must differ in the end. `null` is one that must be gone. */
  after?: Record<string, string | null>
  /** Puts a file of `after` in one form, where the task leaves its layout open. */
  normalise?(text: string): string
  /** Files and scripts without which the result could only be a guess. */
  sources?: string[]
  /** What a failure adds, for a reader who does not have the whole conversation. */
  hint?: string
  check?(trace: Trace, workspace: Workspace): void
  /** By default: read the files of `after` that exist, make the changes, and say so. */
  solution?(): SolutionStep[]
}

export interface CodingTask {
  id: string
  title: string
  /** Set for a task that needs a fact from the earlier work: where that lies by default. */
  depth?: number
  draw(random: Random, by: BySize, recall: Recall): DrawnTask
}
