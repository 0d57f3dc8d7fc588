import type { Defect } from '../causes.ts'

export interface ToolCall {
  name: string
  /** The arguments as they were sent. Empty when they were not a JSON object. */
  args: Record<string, unknown>
  /** The arguments as the server wrote them. */
  rawArguments: string
  /** What the mock answered. Absent when a defect ended the conversation first. */
  result?: unknown
  /** Which reply made the call, from 0. Calls in one reply did not see each other's results. */
  reply: number
  /** What is wrong with the call's name or arguments, if anything is. */
  problem?: string
}

/** What the model did in answer to one user message. */
export interface Turn {
  calls: ToolCall[]
  /** The text of its last reply. Reasoning is never part of it. */
  answer: string
  /** All the text that the user saw, with any that stood beside a call. */
  said?: string
  /** All that the model had been told by its end: the system prompt, the user and the tools. */
  given?: string
  /** What ended the conversation early. */
  defect?: Defect
}

/** A whole conversation: all of its calls, and its final answer. */
export interface Trace extends Turn {
  /** One for each user message that was sent. */
  turns: Turn[]
}
