import type { Defect } from '../../src/causes.ts'
import { quote } from '../../src/text/format.ts'
import type { ReplayedReply } from './sender.ts'

/** A sound reply that its client still cannot use. `alwaysCalls`: every reply in the log is a call. */
export function findMissedCall(
  { exchange: { request, reply }, callsOther }: ReplayedReply,
  alwaysCalls: boolean,
): (Defect & { finding?: string }) | undefined {
  const { toolChoice, tools = [] } = request
  const names = reply.calls.map(({ name }) => name)
  const did = names[0] ? `calls ${quote(names[0])}` : 'answers in prose'
  const ignored = (fault: Defect['fault'], choice: string): Defect => ({
    cause: 'protocol-violation',
    fault,
    message: `it ${did}, although tool_choice ${choice}`,
  })
  // A client that only probes with a token or two has left no room for a call.
  if (tools.length === 0 || callsOther || reply.finishReason === 'length') return undefined
  if (typeof toolChoice === 'object' && !names.includes(toolChoice.name)) {
    return ignored('ignored-choice-named', `names ${quote(toolChoice.name)}`)
  }
  if (toolChoice === 'none')
    return names[0] ? ignored('ignored-choice-none', 'is "none"') : undefined
  if (names.length > 0) return undefined
  if (toolChoice === 'required') return ignored('ignored-choice-required', 'is "required"')
  if (!alwaysCalls) return undefined
  const message = 'it answers in prose, and the log has a call in every row'
  return { cause: 'wrong-behaviour', finding: 'prose where the log always has a call', message }
}
