import { levelsOf } from '../../src/pressure/levels.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { Suite } from '../../src/run/suite.ts'
import { instantiate, revisionOf } from '../../src/scenario/instantiate.ts'
import { replay } from '../tool-calls/replay.ts'
import { TASKS } from './catalogue.ts'
import type { CodingSettings } from './definition.ts'
import { createCodingPlayer } from './player.ts'
import { openingFor, runTask } from './run-task.ts'
import { sessionOf } from './session.ts'
import { toScenario } from './to-scenario.ts'

/** At the default difficulty. Every task starts from one system prompt and its tools. */
const OWN_WORK = { tokens: 1900, prefix: 'session', own: 600 }
const EARLIER_WORK = { tokens: 4200, prefix: 'session' }

export const suite: Suite<CodingSettings> = {
  async plan({ settings, wanted }) {
    const session = sessionOf(settings)
    // A task's own files and calls are prefilled again at each level. Those that need the earlier
    // work have almost none, so a sweep of them costs little more than its longest prompt.
    const isWholeSweep = settings.contextPressureSweep && !wanted && !settings.scenarios
    const tasks = TASKS.filter(({ depth }) => !isWholeSweep || depth !== undefined).map((task) => {
      const scenario = toScenario(task, session)
      const steps = instantiate(scenario, settings.seed).solution()
      const output = { tokens: Math.ceil(JSON.stringify(steps).length / 4), thoughts: steps.length }
      return { task, output, revision: revisionOf(scenario) }
    })
    return levelsOf(settings, wanted).flatMap((level) =>
      tasks.map(
        ({ task, output, revision }): CaseSpec<CodingSettings> => ({
          scenario: task.id,
          title: task.title,
          category: task.category,
          pressure: level,
          revision,
          prefill: {
            ...(task.depth === undefined ? OWN_WORK : EARLIER_WORK),
            requests: output.thoughts,
          },
          output,
          // A probe in the middle of a sweep would push the long prefix out of a small cache.
          prepare: (server) => openingFor(task, session, level, server),
          run: (context) => runTask(task, level, context),
        }),
      ),
    )
  },

  createPlayer: async () => createCodingPlayer(),

  async createRegrader({ settings }) {
    const session = sessionOf(settings)
    return async (result, transcript) => {
      const task = TASKS.find(({ id }) => id === result.scenario)
      if (!task) return undefined
      const scenario = toScenario(task, session, Number(result.metrics.earlierExchanges))
      const verdict = await replay(scenario, transcript, settings)
      return verdict && { verdict, revision: revisionOf(toScenario(task, session)) }
    }
  },
}
