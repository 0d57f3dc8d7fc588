import { encodeTool } from '../encode-tool.ts'
import { replayedArguments, resultContent, systemPromptOf } from '../history.ts'
import { encodeSampling } from '../sampling.ts'
import type { AssistantMessage, ContentPart, Message, Reasoning, WireRequest } from '../types.ts'

export function encodeResponsesRequest(request: WireRequest): Record<string, unknown> {
  const { model, messages, tools, toolChoice, responseFormat, sampling } = request
  return {
    model,
    instructions: systemPromptOf(messages),
    input: messages.flatMap(encodeItems),
    // Tools are strict by default here, which would constrain decoding and hide the parser.
    tools: tools?.length
      ? tools.map((tool) => encodeTool('responses', tool, { strict: false }))
      : undefined,
    tool_choice: typeof toolChoice === 'object' ? { type: 'function', ...toolChoice } : toolChoice,
    text: responseFormat && { format: { type: 'json_schema', ...responseFormat } },
    max_output_tokens: request.maxTokens,
    ...encodeSampling(sampling),
    // Most servers keep no state, so each request carries the whole history.
    store: false,
    stream: request.stream,
  }
}

function encodeItems(message: Message, position: number): object[] {
  if (message.role === 'system') return []
  if (message.role === 'assistant') return encodeAssistant(message, position)
  if (message.role === 'tool') {
    return [
      {
        type: 'function_call_output',
        call_id: message.callId,
        output: resultContent(message, encodePart),
      },
    ]
  }
  const { role, content } = message
  const parts = typeof content === 'string' ? content : content.map(encodePart)
  return [{ type: 'message', role, content: parts }]
}

function encodePart(part: ContentPart): object {
  return part.type === 'text'
    ? { type: 'input_text', text: part.text }
    : { type: 'input_image', image_url: part.url, detail: 'auto' }
}

/** Older vLLM releases refuse an output item without its id and status. */
function encodeAssistant(message: AssistantMessage, position: number): object[] {
  const { content, reasoning, calls = [] } = message
  const text = {
    type: 'message',
    id: `msg_${position}`,
    role: 'assistant',
    status: 'completed',
    content: [{ type: 'output_text', text: content, annotations: [] }],
  }
  return [
    ...(reasoning ? [{ id: `rs_${position}`, ...encodeReasoning(reasoning) }] : []),
    ...(content !== '' || calls.length === 0 ? [text] : []),
    ...calls.map((call) => ({
      type: 'function_call',
      call_id: call.id,
      name: call.name,
      arguments: replayedArguments(call),
    })),
  ]
}

/** llama.cpp and vLLM read `content`. Ollama reads what it put in `encrypted_content`. */
function encodeReasoning({ text, fields, signature }: Reasoning): object {
  return {
    type: 'reasoning',
    summary: fields.includes('summary') ? [{ type: 'summary_text', text }] : [],
    content: [{ type: 'reasoning_text', text }],
    encrypted_content: signature,
  }
}
