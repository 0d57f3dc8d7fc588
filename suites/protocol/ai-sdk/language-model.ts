import { replayedArguments } from '../../../src/client/history.ts'
import type { ChatRequest, Message, Reply } from '../../../src/client/types.ts'
import { messageOf } from '../../../src/errors.ts'
import { textAt, tryParseJson, valueAt } from '../../../src/json.ts'

/** The part of the AI SDK's provider interface that its versions 2 and 3 share. */
export interface LanguageModel {
  doGenerate(options: object): Promise<{ content: unknown[] }>
  doStream(options: object): Promise<{ stream: AsyncIterable<unknown> }>
}

/** What an application on the SDK would see. */
export type Seen = Pick<Reply, 'content' | 'calls'> & { reasoning: string; error?: string }

/** Takes one step of a tool loop, as `streamText` and `generateText` do. */
export async function callModel(
  model: LanguageModel,
  request: ChatRequest,
  sampling: object,
): Promise<Seen> {
  const options = {
    ...sampling,
    prompt: request.messages.map((message) => toPrompt(message, request.messages)),
    tools: request.tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: parameters,
    })),
    toolChoice: { type: 'auto' },
  }
  const seen: Seen = { content: '', reasoning: '', calls: [] }
  try {
    const parts = request.stream
      ? (await model.doStream(options)).stream
      : (await model.doGenerate(options)).content
    for await (const part of parts) readPart(part, seen)
  } catch (error) {
    seen.error ??= messageOf(error)
  }
  return seen
}

function readPart(part: unknown, seen: Seen): void {
  const type = textAt(part, 'type')
  const text = textAt(part, 'delta') ?? textAt(part, 'text') ?? ''
  if (type === 'text' || type === 'text-delta') seen.content += text
  if (type === 'reasoning' || type === 'reasoning-delta') seen.reasoning += text
  if (type === 'error') {
    seen.error ??= textAt(part, 'error', 'message') ?? String(valueAt(part, 'error'))
  }
  if (type === 'tool-call') {
    const [id, name, input] = ['toolCallId', 'toolName', 'input'].map((key) => textAt(part, key))
    seen.calls.push({ id: id ?? '', name: name ?? '', arguments: input ?? '' })
  }
}

function toPrompt(message: Message, history: readonly Message[]): object {
  if (message.role === 'system') return message
  if (message.role === 'user') {
    return { role: 'user', content: [{ type: 'text', text: message.content }] }
  }
  if (message.role === 'tool') {
    const calls = history.flatMap((other) => (other.role === 'assistant' && other.calls) || [])
    const toolName = calls.find(({ id }) => id === message.callId)?.name
    const output = { type: 'text', value: message.content }
    return {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId: message.callId, toolName, output }],
    }
  }
  const { reasoning, content, calls = [] } = message
  const providerOptions = { anthropic: { signature: reasoning?.signature } }
  return {
    role: 'assistant',
    content: [
      ...(reasoning ? [{ type: 'reasoning', text: reasoning.text, providerOptions }] : []),
      ...(content ? [{ type: 'text', text: content }] : []),
      ...calls.map((call) => ({
        type: 'tool-call',
        toolCallId: call.id,
        toolName: call.name,
        input: tryParseJson(replayedArguments(call)),
      })),
    ],
  }
}
