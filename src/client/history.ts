import type { Message, RawCall } from './types.ts'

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
