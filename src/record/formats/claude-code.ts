import { isRecord, textAt, valueAt } from '../../json.ts'
import type { SessionFormat } from '../log-format.ts'

/** The rows form a tree by `parentUuid`. A side chain and a compaction each start at a new root. */
export const claudeCode: SessionFormat = {
  name: 'the sessions of Claude Code',
  agent: 'claude-code',
  matches: ({ type, message }) => (type === 'user' || type === 'assistant') && isRecord(message),
  tell(row, conversation) {
    const { type, message, uuid, parentUuid, attachment } = row
    // A session that was resumed repeats rows.
    if (conversation.knows(uuid)) return
    conversation.goTo(row.subtype === 'compact_boundary' ? null : parentUuid)
    // Claude Code writes its own errors and notices as if the model had said them.
    const isOwnNotice = row.isApiErrorMessage || textAt(message, 'model') === '<synthetic>'
    // One reply has a row for each block, and results may come between them.
    if (type === 'assistant' && !isOwnNotice) conversation.add(message, textAt(message, 'id'))
    if (type === 'user') conversation.add(message)
    if (textAt(attachment, 'type') === 'queued_command') {
      conversation.add({ role: 'user', content: valueAt(attachment, 'prompt') })
    }
    conversation.mark(uuid)
  },
}
