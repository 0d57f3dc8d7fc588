import type { Message } from '../client/types.ts'
import type { ModelTurn } from '../run/suite.ts'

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

/** The reply that a solution gives, once the scenario's messages have got this far. */
export function playSolution(
  steps: readonly SolutionStep[],
  messages: readonly Message[],
): ModelTurn {
  const step = steps[messages.filter(({ role }) => role === 'assistant').length] ?? ''
  if (typeof step === 'string') return { content: step }
  return {
    calls: [step].flat().map(({ tool, args }) => ({ name: tool, arguments: JSON.stringify(args) })),
  }
}
