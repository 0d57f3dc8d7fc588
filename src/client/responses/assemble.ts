import { listAt, numberAt, textAt, valueAt } from '../../json.ts'
import { createDraft, noteBlankArguments, type ReplyDraft, textOfParts } from '../draft.ts'
import type { Reply } from '../types.ts'
import type { Assembler } from '../wire-format.ts'
import { createItemCalls, sameArguments } from './assemble-calls.ts'

export const LAST_EVENTS = ['response.completed', 'response.incomplete', 'response.failed']

export function decodeResponsesReply(body: unknown): Reply | undefined {
  if (!Array.isArray(valueAt(body, 'output')) && textAt(body, 'object') !== 'response') {
    return undefined
  }
  const draft = draftOfItems(listAt(body, 'output'))
  readEnding(body, draft)
  return draft.snapshot()
}

export function createResponsesAssembler(): Assembler {
  const draft = createDraft()
  const calls = createItemCalls(draft, { streamed: true })
  const finished: unknown[] = []

  /** Takes from the finished items whatever no delta carried. */
  function finish(response: unknown, type: string): void {
    const output = listAt(response, 'output')
    const whole = draftOfItems(output.length > 0 ? output : finished)
    const signature = whole.reasoning?.signature ?? draftOfItems(finished).reasoning?.signature
    noteDifferences(draft, whole)
    draft.content ||= whole.content
    draft.reasoning ??= whole.reasoning
    if (draft.reasoning && signature) draft.reasoning = { ...draft.reasoning, signature }
    readEnding(response, draft, type.replace('response.', ''))
    if (calls.hasUnfinished() && draft.finishReason === 'tool_calls') {
      draft.note('unclosed-block', 'a call had no output_item.done')
    }
  }

  return {
    push(event) {
      const type = textAt(event, 'type') ?? ''
      const delta = textAt(event, 'delta')
      const isCall = textAt(event, 'item', 'type') === 'function_call'
      switch (type) {
        case 'response.output_text.delta':
        case 'response.refusal.delta':
          draft.content += delta ?? ''
          return delta !== null
        case 'response.reasoning_text.delta':
        case 'response.reasoning_summary_text.delta': {
          const field = type.includes('summary') ? 'summary' : 'content'
          // A summary beside the reasoning itself would say everything twice.
          if (draft.reasoning?.fields.includes(field) ?? true) draft.think(delta, field)
          return delta !== null
        }
        case 'response.function_call_arguments.delta':
          return calls.extend(event)
        case 'response.output_item.added':
          if (isCall) calls.open(event)
          return isCall
        case 'response.output_item.done':
          if (isCall) calls.close(event)
          finished.push(valueAt(event, 'item'))
          return false
        default:
          if (LAST_EVENTS.includes(type)) finish(valueAt(event, 'response'), type)
          return false
      }
    },
    note: draft.note,
    reply: draft.snapshot,
  }
}

/** Some clients read the events and some the final response, so the two must agree. */
function noteDifferences(streamed: ReplyDraft, whole: ReplyDraft): void {
  const { note } = streamed
  const [text, final] = [streamed.content.trim(), whole.content.trim()]
  if (final && final !== text) {
    note('final-mismatch', 'the final response holds other text than the stream did')
  }
  for (const [at, call] of whole.calls.entries()) {
    const seen = streamed.calls[at]
    if (!seen) note('item-mismatch', 'the final response holds a call that the stream did not')
    else if (seen.name !== call.name || !sameArguments(seen.arguments, call.arguments)) {
      note('final-mismatch', 'the final response holds another call than the stream did')
    }
  }
}

function draftOfItems(items: unknown[]): ReplyDraft {
  const draft = createDraft()
  const calls = createItemCalls(draft)
  for (const item of items) {
    const type = textAt(item, 'type')
    const text = textOfParts(valueAt(item, 'content'))
    if (type === 'function_call') calls.close({ item })
    if (type === 'message') draft.content += text
    if (type !== 'reasoning') continue
    draft.think(text || textOfParts(valueAt(item, 'summary')), text ? 'content' : 'summary')
    const signature = textAt(item, 'encrypted_content')
    if (draft.reasoning && signature) draft.reasoning = { ...draft.reasoning, signature }
  }
  return draft
}

function readEnding(response: unknown, draft: ReplyDraft, byEvent?: string): void {
  const status = textAt(response, 'status') ?? byEvent
  const reason = textAt(response, 'incomplete_details', 'reason') ?? 'max_output_tokens'
  if (status === 'completed') draft.finishReason = draft.calls.length > 0 ? 'tool_calls' : 'stop'
  if (status === 'incomplete') draft.finishReason = reason.startsWith('max_') ? 'length' : reason
  if (status === 'failed' || status === 'cancelled') draft.finishReason = 'abort'
  noteBlankArguments(draft)
  draft.model = textAt(response, 'model') ?? undefined
  draft.usage = {
    promptTokens: numberAt(response, 'usage', 'input_tokens') || null,
    completionTokens: numberAt(response, 'usage', 'output_tokens'),
    cachedTokens: numberAt(response, 'usage', 'input_tokens_details', 'cached_tokens'),
  }
}
