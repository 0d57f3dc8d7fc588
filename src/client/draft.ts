import { listAt, textAt } from '../json.ts'
import type { RawCall, Reply } from './types.ts'

/** A reply while it is being assembled, whichever API it comes by. */
export interface ReplyDraft extends Omit<Reply, 'deviations'> {
  /** Records a departure from the wire contract, once for each kind. */
  note(kind: string, message: string): void
  openCall(id: string | null, name?: string | null): RawCall
  /** Adds reasoning that came by these names. */
  think(text: string | null, ...fields: string[]): void
  /** A copy that later events leave alone. */
  snapshot(): Reply
}

export function createDraft(): ReplyDraft {
  const deviations = new Map<string, string>()
  const ids = new Set<string>()
  const draft: ReplyDraft = {
    content: '',
    calls: [],
    finishReason: null,
    usage: { promptTokens: null, completionTokens: null, cachedTokens: null },
    note: (kind, message) => void deviations.set(kind, message),
    openCall(id, name) {
      if (!id) draft.note('missing-id', 'a tool call came with no id, so one was made up to go on')
      else if (ids.has(id)) draft.note('duplicate-id', 'two tool calls came with the same id')
      else ids.add(id)
      const call = { id: id ?? '', name: name ?? '', arguments: '' }
      draft.calls.push(call)
      return call
    },
    think(text, ...fields) {
      if (!text) return
      const sofar = draft.reasoning ?? { text: '', fields: [] }
      draft.reasoning = {
        ...sofar,
        text: sofar.text + text,
        fields: [...new Set([...sofar.fields, ...fields])],
      }
    },
    snapshot() {
      const { note, openCall, think, snapshot, ...reply } = draft
      return {
        ...reply,
        // Nine letters and digits is the one shape of id that every chat template accepts.
        calls: draft.calls.map((call, position) => ({
          ...call,
          id: call.id || `call${String(position).padStart(5, '0')}`,
        })),
        usage: { ...draft.usage },
        deviations: [...deviations].map(([kind, message]) => ({ kind, message })),
      }
    },
  }
  return draft
}

/** The text of a field that is a string or a list of parts. */
export function textOfParts(content: unknown): string {
  if (typeof content === 'string') return content
  return listAt(content)
    .map((part) => textAt(part, 'text') ?? textAt(part, 'refusal') ?? '')
    .join('')
}

/** Clients parse the arguments of a finished call, so one that has none must say `{}`. */
export function noteBlankArguments(draft: ReplyDraft): void {
  const isWhole = draft.finishReason === 'stop' || draft.finishReason === 'tool_calls'
  if (!isWhole || draft.calls.every((call) => call.arguments.trim())) return
  draft.note(
    'blank-arguments',
    'a call came with `arguments: ""`, which clients cannot parse. With no arguments it must be "{}"',
  )
}

/** The text of arguments on an API that carries them as a string. */
export function argumentsText(value: unknown, draft: ReplyDraft): string {
  if (typeof value === 'string') return value
  if (value === undefined || value === null) return ''
  draft.note('object-arguments', 'arguments came as a JSON value, where clients expect a string')
  return JSON.stringify(value)
}
