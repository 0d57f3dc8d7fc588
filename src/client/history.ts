import type { Message, RawCall } from './types.ts'

/** llama.cpp answers 500 to empty arguments in the history, even when it sent them. */
export function replayedArguments(call: RawCall): string {
  return call.arguments.trim() ? call.arguments : '{}'
}

/** The messages around the filler, found without a pass over its thousands. */
export function ownMessages(messages: readonly Message[]): readonly Message[] {
  const start = messages.findIndex(({ filler }) => filler)
  const end = messages.findLastIndex(({ filler }) => filler) + 1
  return start < 0 ? messages : messages.slice(0, start).concat(messages.slice(end))
}

/** For an API that takes the system prompt apart from the conversation. */
export function systemPromptOf(messages: readonly Message[]): string | undefined {
  const texts = messages.flatMap((message) => (message.role === 'system' ? message.content : []))
  return texts.join('\n\n') || undefined
}
