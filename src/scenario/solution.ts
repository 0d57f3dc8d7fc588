import type { Message } from '../client/types.ts'
import type { ModelTurn } from '../run/suite.ts'
import { TEMPORARY_FAILURE } from './tool-errors.ts'

export interface SolutionCall {
  tool: string
  args: Record<string, unknown>
  /** Arguments that any wording satisfies, such as a search query. */
  free?: string[]
  /** Text that the reply has beside the call. */
  beside?: string
}

/**
 * One reply: an answer, a call, or calls that do not depend on each other. Each step depends on
 * the one before it, and an answer ends a user's turn.
 */
export type SolutionStep = string | SolutionCall | SolutionCall[]

export function callsOf(steps: readonly SolutionStep[]): SolutionCall[] {
  return steps.flat().filter((step) => typeof step !== 'string')
}

export function mapCalls(
  steps: readonly SolutionStep[],
  change: (call: SolutionCall) => SolutionCall,
): SolutionStep[] {
  return steps.map((step) => {
    if (typeof step === 'string') return step
    return Array.isArray(step) ? step.map(change) : change(step)
  })
}

/** The steps with some arguments of one call replaced, and perhaps with text beside that call. */
export function withCall(
  steps: readonly SolutionStep[],
  target: SolutionCall,
  args: SolutionCall['args'],
  beside?: string,
): SolutionStep[] {
  return mapCalls(steps, (call) =>
    call === target ? { ...call, args: { ...call.args, ...args }, beside } : call,
  )
}

/** The steps that answer each of the user's messages. */
export function turnsOf(steps: readonly SolutionStep[]): SolutionStep[][] {
  const turns: SolutionStep[][] = [[]]
  for (const step of steps) {
    turns.at(-1)?.push(step)
    if (typeof step === 'string') turns.push([])
  }
  return turns.filter((turn) => turn.length > 0)
}

/** Each answer, and each argument that is text. */
export function textsOf(steps: readonly SolutionStep[]): string[] {
  const args = callsOf(steps).flatMap((call) => Object.values(call.args))
  return [...steps, ...args].filter((text) => typeof text === 'string')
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
    content: callsOf([step]).find(({ beside }) => beside)?.beside,
    calls: callsOf([step]).map(({ tool, args }) => ({
      name: tool,
      arguments: JSON.stringify(args),
    })),
  }
}
