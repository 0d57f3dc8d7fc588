import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { Message } from '../../src/client/types.ts'
import type { ModelTurn, Player } from '../../src/run/suite.ts'
import type { Scenario } from '../../src/scenario/define-scenario.ts'
import { instantiate } from '../../src/scenario/instantiate.ts'
import { playSolution, type SolutionStep } from '../../src/scenario/solution.ts'

/** A scenario's messages are the last of a prompt, however much filler comes first. */
const MESSAGES_SEARCHED = 120
const MAX_SEEDS_KEPT = 64

type Solutions = Map<string, { steps: SolutionStep[]; tools: number }[]>

/** Plays each scenario's reference solution, knowing it by its first user message. */
export function createScenarioPlayer(scenarios: readonly Scenario[], seed: number): Player {
  const own = indexSolutions(scenarios, seed)
  const others = new Map<number, Solutions>()

  return ({ messages, tools = [], sampling }) => {
    const recent = messages.slice(-MESSAGES_SEARCHED)
    const sent = sampling.seed ?? seed
    const turn = play(own, recent, tools.length)
    if (turn || sent === seed || tools.length === 0) return turn

    // A first trial sends the run's seed, so a run under another seed can still be answered.
    if (!others.has(sent) && others.size < MAX_SEEDS_KEPT) {
      others.set(sent, indexSolutions(scenarios, sent))
    }
    return [...others.values()].map((index) => play(index, recent, tools.length)).find(Boolean)
  }
}

function indexSolutions(scenarios: readonly Scenario[], seed: number): Solutions {
  const solutions: Solutions = new Map()
  for (const scenario of scenarios) {
    if (!scenario.solution) continue
    const { values, conversation } = instantiate(scenario, seed)
    const prompt = String(conversation.user[0])
    const entry = { steps: scenario.solution(values), tools: conversation.tools.length }
    solutions.set(prompt, [...(solutions.get(prompt) ?? []), entry])
  }
  return solutions
}

function play(solutions: Solutions, messages: Message[], tools: number): ModelTurn | undefined {
  for (const [start, { role, content }] of messages.entries()) {
    if (role !== 'user' || typeof content !== 'string') continue
    const found = solutions.get(withoutNonce(content))?.find((entry) => entry.tools === tools)
    if (found) return playSolution(found.steps, messages.slice(start))
  }
  return undefined
}
