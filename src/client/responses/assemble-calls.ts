import { isDeepStrictEqual } from 'node:util'
import { numberAt, textAt, tryParseJson, valueAt } from '../../json.ts'
import { quote } from '../../text/format.ts'
import { argumentsText, type ReplyDraft } from '../draft.ts'
import type { RawCall } from '../types.ts'

/** Each method takes a whole event. */
export interface ItemCalls {
  open(event: unknown): RawCall
  extend(event: unknown): boolean
  /** The finished item is what clients act on, so it replaces the deltas. */
  close(event: unknown): void
  /** Whether a call was announced and never finished. */
  hasUnfinished(): boolean
}

export function createItemCalls(draft: ReplyDraft, { streamed } = { streamed: false }): ItemCalls {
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
    hasUnfinished: () => unfinished.size > 0,
    extend(event) {
      const call = find(event)
      const fragment = textAt(event, 'delta')
      if (!call) draft.note('block-mismatch', 'arguments came for no open call')
      else call.arguments += fragment ?? ''
      return call !== undefined && fragment !== null
    },
    close(event) {
      const announced = find(event)
      const call = announced ?? open(event)
      if (streamed && !announced) draft.note('unannounced-call', 'a call had no output_item.added')
      for (const [key, other] of unfinished) if (other === call) unfinished.delete(key)
      if (call.id && (textAt(event, 'item', 'call_id') ?? call.id) !== call.id) {
        draft.note(
          'changing-id',
          'a call was announced under one call_id and finished under another',
        )
      }
      const whole = argumentsText(valueAt(event, 'item', 'arguments'), draft)
      if (call.arguments !== '' && !sameArguments(call.arguments, whole)) {
        const both = `${quote(call.arguments)}, but its finished item has ${quote(whole)}`
        draft.note('item-mismatch', `a call's deltas join to ${both}`)
      }
      const name = textAt(event, 'item', 'name') ?? call.name
      if (call.name && name !== call.name) {
        draft.note(
          'final-mismatch',
          'a call was announced under one name and finished under another',
        )
      }
      call.name = name
      call.arguments = whole
    },
  }
}

export function sameArguments(one: string, other: string): boolean {
  return isDeepStrictEqual(tryParseJson(one) ?? one, tryParseJson(other) ?? other)
}
