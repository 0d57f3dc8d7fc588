import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import type { SessionFormat } from '../log-format.ts'

/** Its first version is a list. Later ones form a tree by `parentId`. OpenClaw writes the same. */
export const pi: SessionFormat = {
  name: 'pi',
  agent: 'pi',
  matches: ({ type, message }) => type === 'message' && textAt(message, 'role') !== null,
  tell(row, conversation) {
    const { type, id, parentId } = row
    conversation.goTo(parentId)
    if (type === 'message') conversation.add(asSent(row.message))
    if (type === 'custom_message') conversation.add({ role: 'user', content: row.content })
    if (type === 'branch_summary') conversation.add(asSent(row))
    if (type === 'compaction') {
      const tail = listAt(row, 'retainedTail').map(asSent)
      const firstKept = row.retainedTail ? null : (row.firstKeptEntryId ?? row.firstKeptEntryIndex)
      conversation.restart([asSent(row), ...tail], firstKept)
    }
    conversation.mark(id)
  },
}

function asSent(message: unknown): unknown {
  if (!isRecord(message) || message.excludeFromContext) return undefined
  const { role, summary, command, output } = message
  if (summary) return { role: 'user', content: `What happened before, in short:\n\n${summary}` }
  if (role === 'bashExecution') return { role: 'user', content: `$ ${command}\n${output}` }
  if (role === 'custom' || role === 'hookMessage') return { ...message, role: 'user' }
  // pi leaves these out of every later request.
  return /^(aborted|error)$/.test(String(valueAt(message, 'stopReason'))) ? undefined : message
}
