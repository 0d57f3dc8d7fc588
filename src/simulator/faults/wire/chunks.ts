import { listAt, tryParseJson, valueAt } from '../../../json.ts'
import type { Fault } from '../../fault.ts'
import type { StreamEvent } from '../../surface.ts'

/** An entry of `tool_calls`, as the chat surface wrote it. */
interface CallDelta {
  index?: number
  id?: string | null
  type?: string
  function: { name?: string | null; arguments: unknown }
}

function entriesOf(chunk: unknown, carrier = 'delta'): CallDelta[] {
  return listAt(chunk, 'choices', 0, carrier, 'tool_calls') as CallDelta[]
}

/** Edits each entry of a chat stream in place. `opening` is the first entry of its call, unedited. */
function editEntries(
  events: StreamEvent[],
  edit: (entry: CallDelta, opening: CallDelta) => void,
): StreamEvent[] {
  let opening: CallDelta | undefined
  for (const entry of events.flatMap(({ data }) => entriesOf(data))) {
    if (entry.id || !opening) opening = structuredClone(entry)
    edit(entry, opening)
  }
  return events
}

function eachEntry(description: string, edit: Parameters<typeof editEntries>[1]): Fault {
  return { description, create: () => ({ events: (events) => editEntries(events, edit) }) }
}

/** Chat Completions chunks that break the wire contract and leave the call readable. */
export const CHUNK_FAULTS: Record<string, Fault> = {
  'shared-index': eachEntry('Streams every call on index 0.', (entry) => {
    entry.index = 0
  }),
  'index-from-one': eachEntry('Counts streamed calls from 1.', (entry) => {
    entry.index = (entry.index ?? 0) + 1
  }),
  'missing-id': eachEntry(
    'Streams calls with no id, and the name on every chunk.',
    (entry, opening) => {
      entry.id = undefined
      entry.function.name = opening.function.name
    },
  ),
  'missing-type': eachEntry('Streams calls with no type.', (entry) => {
    entry.type = undefined
  }),
  'repeated-metadata': eachEntry(
    "Repeats a call's id, type and name on each chunk.",
    (entry, opening) => {
      Object.assign(entry, { id: opening.id, type: opening.type })
      entry.function.name = opening.function.name
    },
  ),
  'changing-id': {
    description: 'Gives each fragment of a streamed call a new id.',
    create() {
      let serial = 0
      const edit = (entry: CallDelta): void => {
        entry.id ??= `call_fragment_${++serial}`
      }
      return { events: (events) => editEntries(events, edit) }
    },
  },
  'object-arguments': {
    description: 'Sends the arguments of a whole chat reply as an object.',
    create: () => ({
      body(body) {
        for (const { function: call } of entriesOf(body, 'message')) {
          call.arguments = tryParseJson(String(call.arguments)) ?? call.arguments
        }
        return body
      },
    }),
  },
  'odd-stream': {
    description: 'Streams in ways that are odd but legal, so nothing should be found.',
    create: () => ({
      events(events) {
        for (const { data } of events) {
          const delta = valueAt(data, 'choices', 0, 'delta') as Record<string, unknown> | undefined
          if (!delta) continue
          delta.reasoning_content = delta.reasoning
          delta.content ??= null
          delta.tool_calls ??= []
        }
        return editEntries(events, (entry) => {
          Object.assign(entry, { id: entry.id ?? '', type: 'function' })
          entry.function.name ??= null
        })
      },
    }),
  },
}
