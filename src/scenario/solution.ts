import type { Message } from '../client/types.ts'
import type { ModelTurn } from '../run/suite.ts'
import { TEMPORARY_FAILURE } from './tool-errors.ts'

export interface SolutionCall {
  tool: string
  args: Record<string, unknown>
  /** Arguments that any wording satisfies, such as a search query. */
  free?: string[]
}

/**
 * One reply: an answer, a call, or calls that do not depend on each other. Each step depends on
 * the one before it, and an answer ends a user's turn.
 */
export type SolutionStep = string | SolutionCall | SolutionCall[]

export function callsOf(steps: readonly SolutionStep[]): SolutionCall[] {
  return steps.flat().filter((step) => typeof step !== 'string')
}

/**
 * The reply that a solution gives, once the scenario's messages have got this far. It repeats the
 * calls that met a temporary failure, and its last answer when asked for more than it has.
 */
export function playSolution(
  steps: readonly SolutionStep[],
  messages: readonly Message[],
): ModelTurn {
  let taken = 0
  let retries: NonNullable<ModelTurn['calls']> = []
  for (const [at, message] of messages.entries()) {
    if (message.role !== 'assistant') continue
    if (retries.length === 0) taken++
    retries = (message.calls ?? [])
      .filter((_, index) => messages[at + 1 + index]?.content === TEMPORARY_FAILURE)
      .map((call) => ({ name: call.name, arguments: call.arguments }))
  }
  if (retries.length > 0) return { calls: retries }

  const step = steps[taken] ?? steps.findLast((step) => typeof step === 'string') ?? ''
  if (typeof step === 'string') return { content: step }
  return {
    calls: callsOf([step]).map(({ tool, args }) => ({
      name: tool,
      arguments: JSON.stringify(args),
    })),
  }
}
