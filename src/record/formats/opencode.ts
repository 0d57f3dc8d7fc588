import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import type { SessionFormat } from '../log-format.ts'

/** What `opencode export` prints: one object for a session. A tool's part holds its result too. */
export const openCode: SessionFormat = {
  name: 'OpenCode (`opencode export`)',
  agent: 'opencode',
  matches: (row) => isRecord(row.info) && Array.isArray(row.messages),
  tell(row, conversation) {
    conversation.goTo(null)
    for (const message of listAt(row, 'messages').filter(isRecord)) {
      // From version 2, a message has its own `type` and `content`.
      const info = message.info ?? message
      const role = textAt(info, 'role') ?? textAt(info, 'type')
      const parts = [message.parts ?? message.content ?? { type: 'text', text: message.text }]
        .flat()
        .filter(isRecord)
        .filter(({ ignored }) => !ignored)
      if (role === 'compaction' || valueAt(info, 'summary') === true) {
        const content = message.summary ?? parts.filter(({ type }) => type === 'text')
        conversation.restart([{ role: 'user', content }])
      } else if (role !== 'assistant') conversation.add({ role: 'user', content: parts })
      else if (!valueAt(info, 'error')) {
        for (const step of splitSteps(parts)) conversation.add({ role, content: step })
      }
    }
  },
}

/** Older versions keep all of a turn's requests in one message. */
function splitSteps(parts: Record<string, unknown>[]): unknown[][] {
  const steps: unknown[][] = []
  for (const part of parts) {
    if (part.type === 'step-start' || steps.length === 0) steps.push([])
    steps.at(-1)?.push(...(part.type === 'tool' ? callAndResult(part) : [part]))
  }
  return steps
}

function callAndResult({ callID, id: own, tool, name, state }: Record<string, unknown>): unknown[] {
  const id = callID ?? own
  const result = ['output', 'error', 'content'].map((key) => valueAt(state, key)).find(Boolean)
  return [
    { type: 'tool_call', id, name: tool ?? name, input: valueAt(state, 'input') },
    { type: 'tool_result', id, result: result ?? '' },
  ]
}
