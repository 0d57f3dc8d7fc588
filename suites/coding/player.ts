import type { Player } from '../../src/run/suite.ts'
import { type Instance, instantiate } from '../../src/scenario/instantiate.ts'
import { playSolution, type SolutionStep } from '../../src/scenario/solution.ts'
import { TASKS } from './catalogue.ts'
import { earlierJobs, leastExchanges } from './history.ts'
import { type CodingSession, sessionIn } from './session.ts'
import { toScenario } from './to-scenario.ts'

const SOLUTIONS_KEPT = 2000

/** Plays each task's reference solution. The prompt tells it the seed, difficulty and level. */
export function createCodingPlayer(): Player {
  const known = new Map<string, Instance>()

  function solve(
    session: CodingSession,
    exchanges: number,
    prompt: unknown,
  ): SolutionStep[] | undefined {
    if (known.size > SOLUTIONS_KEPT) known.clear()
    for (const task of TASKS) {
      const recalls = task.depth !== undefined
      if (recalls && exchanges < leastExchanges(session)) continue
      const key = JSON.stringify([session, task.id, recalls && exchanges])
      const instance =
        known.get(key) ?? instantiate(toScenario(task, session, exchanges), session.seed)
      known.set(key, instance)
      if (instance.conversation.user[0] === prompt) return instance.solution()
    }
    return undefined
  }

  return ({ messages }) => {
    const [system] = messages
    const session = system?.role === 'system' && sessionIn(system.content)
    if (!session) return undefined
    const asked = messages.filter(({ role }) => role === 'user')
    const earlier = ['Hello.', ...earlierJobs(session.seed, asked.length).map(({ user }) => user)]
    const exchanges = asked.findIndex(({ content }, at) => content !== earlier[at])
    const first = asked[exchanges]
    const steps = first && solve(session, exchanges, first.content)
    return steps && playSolution(steps, messages.slice(messages.indexOf(first)))
  }
}
