import { isRecord, mergeDeep, numberAt, textAt, tryParseJson, valueAt } from '../../json.ts'
import { argumentsText, type ReplyDraft } from '../draft.ts'
import type { RawCall } from '../types.ts'

/** Both methods tell whether the entry carried output. */
export interface CallAssembler {
  /** Takes one entry of `delta.tool_calls`. */
  push(entry: unknown): boolean
  /** Takes one whole call of a reply that was not streamed. */
  pushWhole(entry: unknown): boolean
}

const STANDARD_FIELDS = ['index', 'id', 'type', 'function']

export function createCallAssembler(draft: ReplyDraft): CallAssembler {
  const { note } = draft
  const byIndex = new Map<number, RawCall>()

  function open(entry: unknown): RawCall {
    const call = draft.openCall(textAt(entry, 'id'))
    const type = textAt(entry, 'type')
    if (!type) note('missing-type', 'a tool call came with no type')
    else if (type !== 'function') note('wrong-type', 'a tool call has a type other than "function"')
    return call
  }

  function extend(call: RawCall, entry: unknown): boolean {
    const before = call.name.length + call.arguments.length
    const name = textAt(entry, 'function', 'name')
    if (name === call.name) note('repeated-metadata', "a call's name came again on a later chunk")
    else call.name += name ?? ''
    call.arguments += argumentsText(valueAt(entry, 'function', 'arguments'), draft)
    for (const [field, value] of Object.entries(isRecord(entry) ? entry : {})) {
      if (value === null || STANDARD_FIELDS.includes(field)) continue
      call.extra = mergeDeep(call.extra ?? {}, { [field]: value })
    }
    return call.name.length + call.arguments.length > before
  }

  function locate(entry: unknown): RawCall {
    const index = numberAt(entry, 'index')
    const id = textAt(entry, 'id')
    if (index === null) note('missing-index', 'a tool call chunk came with no index')
    const current = index === null ? draft.calls.at(-1) : byIndex.get(index)
    if (current && !startsAnotherCall(current, id, entry)) {
      current.id ||= id ?? ''
      if (id && id !== current.id) {
        note('changing-id', "a call's fragments each came with a new id, so clients split it up")
      }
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
  }
}

/** A name under a new id starts a call. So does another name, once the last's arguments began. */
function startsAnotherCall(current: RawCall, id: string | null, entry: unknown): boolean {
  const name = textAt(entry, 'function', 'name')
  if (name === null) return false
  if (!id || !current.id) {
    return current.name !== '' && name !== current.name && current.arguments !== ''
  }
  if (id === current.id) return false
  // The same name, with more for arguments that are not yet whole, is still the same call.
  const adds = textAt(entry, 'function', 'arguments') !== null
  return name !== current.name || !adds || tryParseJson(current.arguments) !== undefined
}
