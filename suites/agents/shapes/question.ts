import type { AgentProfile } from '../../../src/agents/profile.ts'
import type { ChatRequest, Message, Reply } from '../../../src/client/types.ts'
import type { Sign } from '../../../src/run/sign.ts'
import type { Body } from '../../../src/shrink/paths.ts'

/** All that goes out for one request. */
export interface Wire extends Pick<AgentProfile, 'query' | 'headers'> {
  body: Body
}

/** One request in an agent's shape, and what is due in reply. */
export interface AgentQuestion {
  agent: AgentProfile
  wire: Wire
  /** Where it stands in the conversation, such as "after a tool result". */
  place: string
  /** The conversation in plain terms, for the transcript. */
  messages: readonly Message[]
  /** Absent where the agent's own fields decide. */
  thinking?: ChatRequest['thinking']
  /** The tools without which it cannot be answered. */
  neededTools: readonly string[]
  /** What the answer or the call must hold. */
  due: readonly string[]
  /** The tool that must be called. */
  dueTool?: string
  /** The JSON Schema that the request holds the answer to. */
  format?: Body
}

export function signsOfMiss({ due, dueTool }: AgentQuestion): Sign[] {
  const call: Sign[] = dueTool ? [{ is: 'call-count', min: 1, name: dueTool }] : []
  return [...call, { is: 'lacks', texts: [...due] }]
}

/** It is lenient, since the model's skill is not what is tested. */
export function isAnswered({ due, dueTool }: AgentQuestion, { calls, content }: Reply): boolean {
  const texts = dueTool
    ? calls
        .filter(({ name }) => name === dueTool)
        .map((call) => call.arguments.replaceAll('\\/', '/'))
    : [content]
  return texts.some((text) => due.every((part) => text.includes(part)))
}

export const turnsKey = (body: Body): string => ('input' in body ? 'input' : 'messages')
