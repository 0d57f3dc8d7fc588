import type { ChatRequest } from '../client/types.ts'
import { digest } from '../digest.ts'
import type { ToolCall } from '../matchers/trace.ts'
import { createRandom } from '../random.ts'
import type { Scenario } from './define-scenario.ts'
import { goAhead } from './go-ahead.ts'
import { type Conversation, DEFAULT_MAX_TURNS } from './hold-conversation.ts'
import { type SolutionStep, turnsOf } from './solution.ts'
import { toJsonSchema } from './tool.ts'
import { createToolErrors } from './tool-errors.ts'

export const DEFAULT_SYSTEM_PROMPT =
  'You are an assistant with tools. Use the most specific tool for the job, and answer directly ' +
  'when you need none. Never invent a value that a tool or the user has to supply. Change nothing ' +
  'that you were not asked to. When a tool fails, try another way. End by telling the user the ' +
  'result. Today is Wednesday, 2026-04-15.'

/** A scenario with its values drawn and a fresh mock world. It serves one case. */
export interface Instance {
  scenario: Scenario
  values: unknown
  /** The scenario's solution for these values. It is empty when there is none. */
  solution(): SolutionStep[]
  /** The names of the tools that change the world. */
  writers: string[]
  conversation: Conversation
  /** The first request, without pressure. */
  firstRequest: ChatRequest
  /** The calls that have met a temporary failure so far. */
  struck: readonly ToolCall[]
}

export function instantiate(scenario: Scenario, seed: number, errorRate = 0): Instance {
  const { strikes, struck } = createToolErrors(errorRate, seed, scenario.id)
  const values = scenario.setup?.(createRandom(seed, 'scenario', scenario.id))
  const said = scenario.user(values)
  const user = typeof said === 'string' ? ([said] as const) : said
  const { toolChoice, maxTurns = DEFAULT_MAX_TURNS } = scenario
  const tools = scenario.tools(values)
  const writers = tools.filter(({ writes }) => writes).map(({ name }) => name)
  const solution = (): SolutionStep[] => scenario.solution?.(values) ?? []
  const conversation: Conversation = {
    opening: [{ role: 'system', content: scenario.system?.(values) ?? DEFAULT_SYSTEM_PROMPT }],
    user,
    tools,
    toolChoice,
    responseFormat: scenario.responseFormat && {
      name: 'answer',
      schema: toJsonSchema(scenario.responseFormat),
    },
    maxTurns,
    strikes,
    interject: scenario.mayAsk
      ? (turn, index) => goAhead(turn, turnsOf(solution())[index] ?? [], writers)
      : undefined,
  }
  const firstRequest: ChatRequest = {
    messages: [...conversation.opening, { role: 'user', content: user[0] }],
    tools: conversation.tools.map((tool) => tool.spec()),
  }
  return { scenario, values, solution, writers, conversation, firstRequest, struck }
}

/**
 * `prompt.grader`. The first part follows what the model is shown, at one fixed seed. The second
 * is the scenario's own number, with its file's fingerprint where there is one: a function's text
 * would not do, as it differs between the tools that compile it.
 */
export function revisionOf(scenario: Scenario, sourceDigest?: string): string {
  const { firstRequest, conversation } = instantiate(scenario, 0)
  const { user, toolChoice, responseFormat } = conversation
  const prompt = digest([firstRequest, user, toolChoice, responseFormat]).slice(0, 8)
  return `${prompt}.${scenario.revision ?? 1}${sourceDigest ? `-${sourceDigest.slice(0, 6)}` : ''}`
}
