import type { Body } from '../../shrink/paths.ts'
import type { AgentStep } from '../profile.ts'

/** A reply, with the fields that hold what it `said`, and a message for each result. */
export function chatStep({ calls }: AgentStep, said: Body): Body[] {
  const toolCalls = calls.map(({ id, name, arguments: args }) => ({
    id,
    type: 'function',
    function: { name, arguments: args },
  }))
  return [
    { role: 'assistant', ...said, tool_calls: toolCalls },
    ...calls.map(({ id, result }) => ({ role: 'tool', tool_call_id: id, content: result })),
  ]
}
