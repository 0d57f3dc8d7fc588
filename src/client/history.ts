import type { Message, RawCall } from './types.ts'

/** llama.cpp answers 500 to empty arguments in the history, even when it sent them. */
export function replayedArguments(call: RawCall): string {
  return call.arguments.trim() ? call.arguments : '{}'
}

/** The messages that are not filler. A plain loop, since it runs over thousands for each request. */
export function ownMessages(messages: readonly Message[]): Message[] {
  const own: Message[] = []
  for (let at = 0; at < messages.length; at++) {
    const message = messages[at] as Message
    if (!message.filler) own.push(message)
  }
  return own
}

/** For an API that takes the system prompt apart from the conversation. */
export function systemPromptOf(messages: readonly Message[]): string | undefined {
  const texts = messages.flatMap((message) => (message.role === 'system' ? message.content : []))
  return texts.join('\n\n') || undefined
}
