import { isDeepStrictEqual } from 'node:util'
import { numberAt, textAt, tryParseJson, valueAt } from '../../json.ts'
import { quote } from '../../text/format.ts'
import { argumentsText, type Draft } from '../draft.ts'
import type { RawCall } from '../types.ts'

/** Each method takes a whole event. */
export interface ItemCalls {
  open(event: unknown): RawCall
  extend(event: unknown): boolean
  /** The finished item is what clients act on, so it replaces the deltas. */
  close(event: unknown): void
}

export function createItemCalls(draft: Draft): ItemCalls {
  const unfinished = new Map<string | number, RawCall>()

  // llama.cpp gives its calls no item id and no index, and names them by `call_id` in deltas.
  const keysOf = (event: unknown): (string | number)[] =>
    [
      textAt(event, 'item_id'),
      textAt(event, 'item', 'id'),
      textAt(event, 'item', 'call_id'),
      numberAt(event, 'output_index'),
    ].filter((key) => key !== null)
  const find = (event: unknown): RawCall | undefined =>
    keysOf(event)
      .map((key) => unfinished.get(key))
      .find(Boolean)

  function open(event: unknown): RawCall {
    const call = draft.openCall(textAt(event, 'item', 'call_id'), textAt(event, 'item', 'name'))
    for (const key of keysOf(event)) unfinished.set(key, call)
    return call
  }

  return {
    open,
    extend(event) {
      const call = find(event)
      const fragment = textAt(event, 'delta')
      if (!call) draft.note('block-mismatch', 'arguments came for no open call')
      else call.arguments += fragment ?? ''
      return call !== undefined && fragment !== null
    },
    close(event) {
      const call = find(event) ?? open(event)
      for (const key of keysOf(event)) unfinished.delete(key)
      const whole = argumentsText(valueAt(event, 'item', 'arguments'), draft)
      if (call.arguments !== '' && !sameArguments(call.arguments, whole)) {
        const both = `${quote(call.arguments)}, but its finished item has ${quote(whole)}`
        draft.note('item-mismatch', `a call's deltas join to ${both}`)
      }
      call.name = textAt(event, 'item', 'name') ?? call.name
      call.arguments = whole
    },
  }
}

function sameArguments(one: string, other: string): boolean {
  return isDeepStrictEqual(tryParseJson(one) ?? one, tryParseJson(other) ?? other)
}
