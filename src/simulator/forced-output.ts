import type { ChatRequest, Message } from '../client/types.ts'
import { textAt } from '../json.ts'
import type { ModelTurn } from '../run/suite.ts'

// vLLM's means to fix what the model writes: a template to learn the dialect from, and a grammar
// that allows one text. The dialect is Hermes.

export function writeCalls(calls: NonNullable<ModelTurn['calls']>): string {
  return calls
    .map(
      (call) =>
        `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments}}\n</tool_call>`,
    )
    .join('\n')
}

function writeMessage(message: Message): string {
  const calls = message.role === 'assistant' ? writeCalls(message.calls ?? []) : ''
  return `<|start|>${message.role}\n${message.content}${calls}<|end|>\n`
}

/** The prompt as token ids, which are code points here. */
export function promptTokenIds({ tools, messages }: ChatRequest): number[] {
  const prompt = `${JSON.stringify(tools)}\n${messages.map(writeMessage).join('')}<|start|>assistant\n`
  return Array.from(prompt, (character) => character.codePointAt(0) ?? 0)
}

export function textOfTokenIds(ids: readonly unknown[]): string {
  return ids.map((id) => String.fromCodePoint(Number(id))).join('')
}

const CALL = /\n?<tool_call>\n\{"name": "([^"]+)", "arguments": ([^\n]*)\}\n<\/tool_call>/g

/** The turn that a request's `structured_outputs.choice` leaves the model, as the parser reads it. */
export function forcedTurn({ extraBody, tools }: ChatRequest): ModelTurn | undefined {
  const output = textAt(extraBody, 'structured_outputs', 'choice', 0)
  if (output === null) return undefined
  if (!tools?.length) return { content: output }
  const calls = [...output.matchAll(CALL)].map(([, name = '', args = '']) => ({
    name,
    arguments: args,
  }))
  return { content: output.replace(CALL, ''), calls }
}
