import type { ContentPart, Message, ToolChoice, WireRequest } from '../../client/types.ts'
import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'

export function decodeChatRequest(body: unknown): WireRequest {
  const messages = listAt(body, 'messages')
  if (!isRecord(body) || messages.length === 0) throw new Error('messages must be a list')
  const schema = valueAt(body, 'response_format', 'json_schema', 'schema')
  return {
    api: 'chat',
    model: textAt(body, 'model') ?? '',
    messages: messages.map(decodeMessage),
    tools: listAt(body, 'tools').map((tool) => ({
      name: textAt(tool, 'function', 'name') ?? '',
      description: textAt(tool, 'function', 'description') ?? '',
      parameters: (valueAt(tool, 'function', 'parameters') ?? {}) as Record<string, unknown>,
    })),
    toolChoice: decodeToolChoice(body.tool_choice),
    responseFormat: isRecord(schema) ? { name: 'answer', schema } : undefined,
    maxTokens:
      numberAt(body, 'max_tokens') ??
      numberAt(body, 'max_completion_tokens') ??
      Number.POSITIVE_INFINITY,
    stream: body.stream === true,
    sampling: { seed: numberAt(body, 'seed') ?? undefined },
    extraBody: body,
  }
}

function decodeToolChoice(choice: unknown): ToolChoice | undefined {
  const name = textAt(choice, 'function', 'name')
  return name ? { name } : (['auto', 'none', 'required'] as const).find((known) => known === choice)
}

// A long prompt has thousands of messages, so these are read by hand and not through a schema.
function decodeMessage(message: unknown): Message {
  if (!isRecord(message)) throw new Error('each message must be an object')
  const { role, content } = message
  if (role === 'user') return { role, content: decodeParts(content) }
  const text = typeof content === 'string' ? content : joinText(content)
  if (role === 'system' || role === 'developer') return { role: 'system', content: text }
  if (role === 'tool') return { role, callId: String(message.tool_call_id), content: text }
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

function joinText(content: unknown): string {
  return listAt(content)
    .map((part) => textAt(part, 'text') ?? '')
    .join('')
}

function decodeParts(content: unknown): string | ContentPart[] {
  if (typeof content === 'string') return content
  const parts = listAt(content).map((part): ContentPart => {
    const url = textAt(part, 'image_url', 'url')
    return url ? { type: 'image', url } : { type: 'text', text: textAt(part, 'text') ?? '' }
  })
  return parts.some(({ type }) => type === 'image') ? parts : joinText(content)
}
