import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import type { Player } from '../../src/run/suite.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { callsOf, playSolution, type SolutionStep } from '../../src/scenario/solution.ts'
import { textOfResult } from '../../src/scenario/tool.ts'
import { TEMPORARY_FAILURE } from '../../src/scenario/tool-errors.ts'

/** A scenario's messages are the last of a prompt, however much filler comes first. */
const MESSAGES_SEARCHED = 120
const MAX_SEEDS_KEPT = 64
const NOTHING_YET = { calls: [], answer: '', turns: [] }

interface Solution {
  scenario: Scenario
  seed: number
  steps: SolutionStep[]
  tools: number
}

/** A solution, with the messages from its scenario's first one on. */
type Match = Solution & { messages: Message[] }

/** Plays each scenario's reference solution, knowing it by its first user message. */
export function createScenarioPlayer(scenarios: readonly Scenario[], seed: number): Player {
  const bySeed = new Map<number, Map<string, Solution[]>>()

  function matchUnder(under: number, messages: Message[], tools: number): Match[] {
    if (!bySeed.has(under) && bySeed.size < MAX_SEEDS_KEPT) {
      bySeed.set(under, indexSolutions(scenarios, under))
    }
    for (const [start, { role, content }] of messages.entries()) {
      if (role !== 'user' || typeof content !== 'string') continue
      const known = bySeed.get(under)?.get(withoutNonce(content))
      const found = known?.filter((solution) => solution.tools === tools) ?? []
      if (found.length > 0) return found.map((one) => ({ ...one, messages: messages.slice(start) }))
    }
    return []
  }

  return ({ messages, tools = [], sampling }) => {
    const recent = messages.slice(-MESSAGES_SEARCHED)
    const sent = sampling.seed ?? seed
    const best = (matches: Match[]) => matches.sort((a, b) => misfits(a) - misfits(b))[0]
    let match = best(matchUnder(seed, recent, tools.length))
    // A first trial sends the run's seed, so a run under another seed can still be answered.
    if (sent !== seed && tools.length > 0 && (!match || misfits(match) > 0)) {
      const seeds = new Set([seed, sent, ...bySeed.keys()])
      const matches = [...seeds].flatMap((under) => matchUnder(under, recent, tools.length))
      match = best(matches)
    }
    return match && playSolution(match.steps, match.messages)
  }
}

function indexSolutions(scenarios: readonly Scenario[], seed: number): Map<string, Solution[]> {
  const solutions = new Map<string, Solution[]>()
  for (const scenario of scenarios) {
    if (!scenario.solution) continue
    const { values, conversation } = instantiate(scenario, seed)
    const prompt = String(conversation.user[0])
    const steps = scenario.solution(values)
    const solution = { scenario, seed, steps, tools: conversation.tools.length }
    solutions.set(prompt, [...(solutions.get(prompt) ?? []), solution])
  }
  return solutions
}

/**
 * Two seeds or two scenarios may have one first message. This counts what the user and the tools have said since
 * that they would not have said under this match's seed.
 */
function misfits({ scenario, seed, steps, messages }: Match): number {
  const { user, tools } = instantiate(scenario, seed).conversation
  const heard = (role: Message['role']): unknown[] =>
    messages.flatMap((m) => (m.role === role && m.content !== TEMPORARY_FAILURE ? [m.content] : []))
  const [results, later] = [heard('tool'), heard('user').slice(1)]
  try {
    const own: unknown[] = [
      ...callsOf(steps)
        .slice(0, results.length)
        .map(({ tool, args }) => textOfResult(tools.find(({ name }) => name === tool)?.run(args))),
      ...user.map((said) => (typeof said === 'string' ? said : said(NOTHING_YET))),
    ]
    return [...results, ...later].filter((text) => !own.includes(text)).length
  } catch {
    // A user's scenario may read more of the trace than an empty one has.
    return 0
  }
}
