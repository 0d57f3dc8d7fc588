import { numberAt, textAt, valueAt } from '../../json.ts'
import type { RawCall } from '../types.ts'

type Note = (kind: string, message: string) => void

export interface CallAssembler {
  /** Takes one entry of `delta.tool_calls`. */
  push(entry: unknown): void
  /** Takes one whole call of a reply that was not streamed. */
  pushWhole(entry: unknown): void
  calls(): RawCall[]
}

export function createCallAssembler(note: Note): CallAssembler {
  const calls: RawCall[] = []
  const byIndex = new Map<number, RawCall>()

  function open(entry: unknown): RawCall {
    const id = textAt(entry, 'id')
    if (!id) note('missing-id', 'a tool call came with no id, so one was made up to go on')
    if (id && calls.some((call) => call.id === id)) {
      note('duplicate-id', 'two tool calls came with the same id')
    }
    if (!textAt(entry, 'type')) note('missing-type', 'a tool call came with no type')
    const call = { id: id ?? '', name: '', arguments: '' }
    calls.push(call)
    return call
  }

  function extend(call: RawCall, entry: unknown): void {
    const name = textAt(entry, 'function', 'name')
    if (name === call.name) note('repeated-metadata', "a call's name came again on a later chunk")
    else call.name += name ?? ''

    const fragment = valueAt(entry, 'function', 'arguments') ?? ''
    if (typeof fragment === 'string') {
      call.arguments += fragment
    } else {
      note('object-arguments', 'arguments came as a JSON value, where clients expect a string')
      call.arguments += JSON.stringify(fragment)
    }
  }

  function locate(entry: unknown): RawCall {
    const index = numberAt(entry, 'index')
    const id = textAt(entry, 'id')
    if (index === null) note('missing-index', 'a tool call chunk came with no index')
    const current = index === null ? calls.at(-1) : byIndex.get(index)
    if (current && !startsAnotherCall(current, id, entry)) {
      current.id ||= id ?? ''
      return current
    }
    if (index !== null && current) note('shared-index', `two tool calls came on index ${index}`)
    if (index !== null && !current && index !== byIndex.size) {
      note('index-gap', `a tool call came on index ${index} where ${byIndex.size} was due`)
    }
    const call = open(entry)
    if (index !== null) byIndex.set(index, call)
    return call
  }

  return {
    push: (entry) => extend(locate(entry), entry),
    pushWhole: (entry) => extend(open(entry), entry),
    // Nine letters and digits is the one shape of id that every chat template accepts.
    calls: () =>
      calls.map((call, position) => ({
        ...call,
        id: call.id || `call${String(position).padStart(5, '0')}`,
      })),
  }
}

/** A new id starts a call. So does another name, once the arguments of the last have begun. */
function startsAnotherCall(current: RawCall, id: string | null, entry: unknown): boolean {
  const name = textAt(entry, 'function', 'name')
  if (id && current.id) return id !== current.id && name !== null
  return name !== null && current.name !== '' && name !== current.name && current.arguments !== ''
}
