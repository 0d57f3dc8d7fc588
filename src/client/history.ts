import type { ContentPart, Message, RawCall } from './types.ts'

/** llama.cpp answers 500 to empty arguments in the history, even when it sent them. */
export function replayedArguments(call: RawCall): string {
  return call.arguments.trim() ? call.arguments : '{}'
}

/** The messages around the filler. */
export function ownMessages(messages: readonly Message[]): readonly Message[] {
  return messages.filter(({ filler }) => !filler)
}

/** For an API that takes the system prompt apart from the conversation. */
export function systemPromptOf(messages: readonly Message[]): string | undefined {
  const texts = messages.flatMap((message) => (message.role === 'system' ? message.content : []))
  return texts.join('\n\n') || undefined
}

/** A tool's result, in parts when it holds images. */
export function resultContent(
  { content, images = [] }: Extract<Message, { role: 'tool' }>,
  encodePart: (part: ContentPart) => unknown,
): unknown {
  if (images.length === 0) return content
  const shown = images.map((url): ContentPart => ({ type: 'image', url }))
  return [{ type: 'text' as const, text: content }, ...shown].map(encodePart)
}
