import { isRecord, listAt, numberAt, textAt } from '../../json.ts'
import type { SessionFormat } from '../log-format.ts'

const WRAPPERS = ['session_meta', 'response_item', 'turn_context', 'event_msg']

/** A rollout. Before late 2025 its items stood bare, after a header, among `record_type` rows. */
export const codex: SessionFormat = {
  name: 'Codex',
  agent: 'codex',
  matches: (row) =>
    (WRAPPERS.includes(String(row.type)) && isRecord(row.payload)) || row.record_type === 'state',
  tell(row, conversation) {
    const { type, payload } = row
    if (type === 'session_meta') {
      conversation.system ??= textAt(payload, 'base_instructions', 'text') ?? undefined
    } else if (type === 'response_item') conversation.add(payload)
    else if (type && payload === undefined) conversation.add(row)
    else if (type === 'compacted') {
      const replacement = listAt(payload, 'replacement_history')
      const asked = conversation.history().filter(({ role }) => role !== 'assistant')
      const summary = { role: 'user', content: textAt(payload, 'message') }
      if (replacement.length > 0) conversation.restart(replacement)
      else
        conversation.restart([...asked.map(({ role, text }) => ({ role, content: text })), summary])
    } else if (textAt(payload, 'type') === 'thread_rolled_back') {
      conversation.undo(numberAt(payload, 'num_turns') ?? 0)
    }
  },
}
