import { tryParseJson } from '../../json.ts'
import { encodeTool } from '../encode-tool.ts'
import { replayedArguments, resultContent, systemPromptOf } from '../history.ts'
import { encodeSampling } from '../sampling.ts'
import type {
  AssistantMessage,
  ChatRequest,
  ContentPart,
  Message,
  ToolChoice,
  WireRequest,
} from '../types.ts'

export function encodeMessagesRequest(request: WireRequest): Record<string, unknown> {
  const { model, responseFormat, maxTokens, stream, sampling } = request
  return {
    model,
    ...encodeMessagesPrompt(request),
    output_config: responseFormat && {
      format: { type: 'json_schema', schema: responseFormat.schema },
    },
    max_tokens: maxTokens,
    ...encodeSampling(sampling),
    stream,
  }
}

/** The part of a body that decides the prompt. */
export function encodeMessagesPrompt(request: ChatRequest): Record<string, unknown> {
  const { messages, tools, toolChoice } = request
  return {
    system: systemPromptOf(messages),
    messages: encodeTurns(messages),
    tools: tools?.length ? tools.map((tool) => encodeTool('messages', tool)) : undefined,
    tool_choice: toolChoice && encodeToolChoice(toolChoice),
  }
}

function encodeToolChoice(choice: ToolChoice): object {
  if (typeof choice === 'object') return { type: 'tool', name: choice.name }
  return { type: choice === 'required' ? 'any' : choice }
}

function encodeTurns(messages: readonly Message[]): object[] {
  const turns: object[] = []
  let results: object[] = []
  for (const message of messages) {
    if (message.role === 'tool') {
      // The results of one reply's calls go back together, in one user message.
      if (results.length === 0) turns.push({ role: 'user', content: results })
      results.push({
        type: 'tool_result',
        tool_use_id: message.callId,
        content: resultContent(message, encodePart),
      })
      continue
    }
    results = []
    if (message.role === 'assistant') {
      turns.push({ role: 'assistant', content: encodeAssistant(message) })
    } else if (message.role === 'user') {
      const { role, content } = message
      turns.push({ role, content: typeof content === 'string' ? content : content.map(encodePart) })
    }
  }
  return turns
}

function encodePart(part: ContentPart): object {
  if (part.type === 'text') return part
  const [head, type] = /^data:([^;,]+);base64,/.exec(part.url) ?? []
  const source = head
    ? { type: 'base64', media_type: type, data: part.url.slice(head.length) }
    : { type: 'url', url: part.url }
  return { type: 'image', source }
}

function encodeAssistant({ content, reasoning, calls = [] }: AssistantMessage): unknown {
  if (!reasoning && calls.length === 0) return content
  return [
    ...(reasoning
      ? [{ type: 'thinking', thinking: reasoning.text, signature: reasoning.signature ?? '' }]
      : []),
    // The API refuses a text block that holds only whitespace.
    ...(content.trim() ? [{ type: 'text', text: content }] : []),
    ...calls.map((call) => ({
      type: 'tool_use',
      id: call.id,
      name: call.name,
      input: tryParseJson(replayedArguments(call)) ?? call.arguments,
    })),
  ]
}
