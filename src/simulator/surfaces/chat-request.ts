import { textOfParts } from '../../client/draft.ts'
import type { Message, WireRequest } from '../../client/types.ts'
import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'
import { decodeParts, decodeRequest, decodeResult } from './request.ts'

export function decodeChatRequest(body: unknown): WireRequest {
  const request = decodeRequest(body, {
    api: 'chat',
    messages: listAt(body, 'messages').map(decodeMessage),
    schema: valueAt(body, 'response_format', 'json_schema', 'schema'),
    budget: valueAt(body, 'max_tokens') ?? valueAt(body, 'max_completion_tokens'),
  })
  if (valueAt(body, 'logprobs') !== true) return request
  return { ...request, logprobs: numberAt(body, 'top_logprobs') ?? 0 }
}

// A long prompt has thousands of messages, so these are read by hand and not through a schema.
function decodeMessage(message: unknown): Message {
  if (!isRecord(message)) throw new Error('each message must be an object')
  const { role, content } = message
  if (role === 'user') return { role, content: decodeParts(content) }
  const text = textOfParts(content)
  if (role === 'system' || role === 'developer') return { role: 'system', content: text }
  if (role === 'tool')
    return { role, callId: String(message.tool_call_id), ...decodeResult(content) }
  if (role !== 'assistant') throw new Error(`Unexpected message role: ${role}`)

  const thought = message.reasoning ?? message.reasoning_content
  return {
    role,
    content: text,
    reasoning: typeof thought === 'string' ? { text: thought, fields: [] } : undefined,
    calls: Array.isArray(message.tool_calls)
      ? message.tool_calls.map((call) => ({
          id: textAt(call, 'id') ?? '',
          name: textAt(call, 'function', 'name') ?? '',
          arguments: textAt(call, 'function', 'arguments') ?? '',
        }))
      : undefined,
  }
}
