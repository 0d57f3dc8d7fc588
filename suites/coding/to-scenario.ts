import { defineScenario, type Scenario } from '../../src/scenario/define-scenario.ts'
import type { SolutionStep } from '../../src/scenario/solution.ts'
import { expectEndState } from './end-state.ts'
import { leastExchanges, recallFrom } from './history.ts'
import { type CodingSession, sizerOf, systemPromptOf } from './session.ts'
import { solutionOf } from './solve.ts'
import type { CodingTask, DrawnTask } from './task.ts'
import { toolsFor } from './tools.ts'
import { repositoryOf } from './world/repository.ts'
import { Workspace } from './world/workspace.ts'

/** Raise it when a change to the tools, the earlier work or the grading could alter a verdict. */
const REVISION = 1
/** The end state decides, so any number of writes may lead to it. */
const MAY_WRITE = { edit: 400, write: 400, shell: 400 }

export interface World {
  job: DrawnTask
  workspace: Workspace
  steps?: SolutionStep[]
}

/** A task as a scenario, for a conversation that begins with this many exchanges of earlier work. */
export function toScenario(
  task: CodingTask & { category: string },
  session: CodingSession,
  exchanges = leastExchanges(session),
): Scenario<World> {
  const by = sizerOf(session)
  return defineScenario<World>({
    id: task.id,
    title: task.title,
    category: task.category,
    revision: REVISION,
    maxTurns: by(20, 30, 50, 100, 200),
    mayWrite: MAY_WRITE,
    setup(random) {
      const recall = recallFrom(session.seed, exchanges, session.depth ?? task.depth ?? 0)
      const job = task.draw(random, by, recall)
      const scripts = {
        test: () => ({ output: 'Tests: 4 passed (server/ only)\n' }),
        ...job.scripts,
      }
      const workspace = new Workspace({
        ...repositoryOf(session.seed, Object.keys(scripts)),
        ...job.files,
      })
      workspace.scripts = scripts
      workspace.outsideChanges = [...(job.outsideChanges ?? [])]
      return { job, workspace }
    },
    system: () => systemPromptOf(session),
    tools: ({ workspace }) => toolsFor(workspace),
    user: ({ job }) => job.user,
    check(trace, { job, workspace }) {
      const moved = Object.fromEntries(workspace.landed.map(({ path, after }) => [path, after]))
      expectEndState({ ...job, after: { ...job.after, ...moved } }, workspace, trace)
      job.check?.(trace, workspace)
    },
    solution(world) {
      world.steps ??= world.job.solution?.() ?? solutionOf(world.job)
      return world.steps
    },
  })
}
