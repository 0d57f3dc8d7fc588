import { textOfParts } from '../../client/draft.ts'
import type { AssistantMessage, Message, WireRequest } from '../../client/types.ts'
import { listAt, textAt, valueAt } from '../../json.ts'
import { decodeParts, decodeRequest, decodeResult } from './request.ts'

export function decodeResponsesRequest(body: unknown): WireRequest {
  if (textAt(body, 'previous_response_id')) throw new Error('no state is kept: send the history')
  const text = textAt(body, 'input')
  return decodeRequest(body, {
    api: 'responses',
    system: valueAt(body, 'instructions'),
    messages: text ? [{ role: 'user', content: text }] : decodeItems(listAt(body, 'input')),
    schema: valueAt(body, 'text', 'format', 'schema'),
    budget: valueAt(body, 'max_output_tokens'),
  })
}

function decodeItems(items: unknown[]): Message[] {
  const messages: Message[] = []

  /** Reasoning, text and calls that follow each other are one message. */
  function assistant(): AssistantMessage {
    const last = messages.at(-1)
    if (last?.role === 'assistant') return last
    const opened: AssistantMessage = { role: 'assistant', content: '' }
    messages.push(opened)
    return opened
  }

  for (const item of items) {
    const kind = textAt(item, 'role') ?? textAt(item, 'type')
    const content = valueAt(item, 'content')
    const id = textAt(item, 'call_id') ?? ''
    if (kind === 'user') {
      messages.push({ role: 'user', content: decodeParts(content) })
    } else if (kind === 'system' || kind === 'developer') {
      messages.push({ role: 'system', content: textOfParts(content) })
    } else if (kind === 'function_call_output' || kind === 'custom_tool_call_output') {
      messages.push({ role: 'tool', callId: id, ...decodeResult(valueAt(item, 'output')) })
    } else if (kind === 'assistant') {
      assistant().content += textOfParts(content)
    } else if (kind === 'reasoning') {
      assistant().reasoning = { text: textOfParts(content ?? valueAt(item, 'summary')), fields: [] }
    } else if (kind === 'function_call' || kind === 'custom_tool_call') {
      const message = assistant()
      const call = { id, name: textAt(item, 'name') ?? '' }
      message.calls ??= []
      message.calls.push({
        ...call,
        arguments: textAt(item, 'arguments') ?? textAt(item, 'input') ?? '',
      })
    } else {
      throw new Error(`Unexpected input item: ${kind}`)
    }
  }
  return messages
}
