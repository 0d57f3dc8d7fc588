import { encodeTool } from '../encode-tool.ts'
import { replayedArguments, resultContent } from '../history.ts'
import { encodeSampling } from '../sampling.ts'
import type { AssistantMessage, ChatRequest, ContentPart, Message, WireRequest } from '../types.ts'
import { THINKING_PART } from './assemble.ts'

export function encodeChatRequest(request: WireRequest): Record<string, unknown> {
  const { model, maxTokens, stream, sampling } = request
  return {
    model,
    ...encodeChatPrompt(request),
    // Ollama does not know `max_completion_tokens`.
    max_tokens: maxTokens,
    ...encodeSampling(sampling),
    logprobs: request.logprobs === undefined ? undefined : true,
    top_logprobs: request.logprobs,
    stream,
    stream_options: stream ? { include_usage: true } : undefined,
  }
}

/** The part of a body that decides the prompt. SGLang renders only the tools that may be called. */
export function encodeChatPrompt(request: ChatRequest): Record<string, unknown> {
  const { messages, tools, toolChoice, responseFormat } = request
  return {
    messages: messages.map(encodeMessage),
    // vLLM rejects an empty list.
    tools: tools?.length ? tools.map((tool) => encodeTool('chat', tool)) : undefined,
    tool_choice:
      typeof toolChoice === 'object' ? { type: 'function', function: toolChoice } : toolChoice,
    response_format: responseFormat && { type: 'json_schema', json_schema: responseFormat },
  }
}

function encodeMessage(message: Message): unknown {
  if (message.role === 'assistant') return encodeAssistant(message)
  if (message.role === 'tool') {
    return {
      role: 'tool',
      tool_call_id: message.callId,
      content: resultContent(message, encodePart),
    }
  }
  const { role, content } = message
  return { role, content: typeof content === 'string' ? content : content.map(encodePart) }
}

function encodePart(part: ContentPart): unknown {
  return part.type === 'text' ? part : { type: 'image_url', image_url: { url: part.url } }
}

function encodeAssistant({ content, reasoning, calls, extra }: AssistantMessage): unknown {
  const encoded: Record<string, unknown> = { role: 'assistant', content, ...extra }
  for (const name of reasoning?.fields ?? []) {
    if (name !== THINKING_PART) encoded[name] = reasoning?.text
    else {
      const thinking = { type: 'thinking', thinking: [{ type: 'text', text: reasoning?.text }] }
      encoded.content = content ? [thinking, { type: 'text', text: content }] : [thinking]
    }
  }
  if (calls?.length) {
    encoded.tool_calls = calls.map((call) => ({
      ...call.extra,
      id: call.id,
      type: 'function',
      function: { name: call.name, arguments: replayedArguments(call) },
    }))
  }
  return encoded
}
