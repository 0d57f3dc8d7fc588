import type { ChatRequest, Message } from '../client/types.ts'
import { textAt, tryParseJson } from '../json.ts'
import type { ModelTurn, Player } from '../run/suite.ts'

// The instructions that requests are made of, and a model that obeys them from the request alone.

export const THINK = 'Think it over first.'
export const RECALL = 'List every code like K1234 that you were given anywhere, in order.'
export const ECHO_RESULT = 'Reply with exactly the text that lookup returned, and nothing else.'
export const ECHO_KEY = 'Reply with exactly the key that you gave to lookup, and nothing else.'
const SAY = 'Reply with exactly this text, and nothing else:\n'

export const CODE = /K\d{4}/g

export function dictateCall(name: string, args: object): string {
  return `Call ${name} with exactly these arguments:\n${JSON.stringify(args)}`
}

export function dictateText(text: string): string {
  return SAY + text
}

export function dictatePreamble(text: string): string {
  return `Before the call, write: ${text}\n`
}

export const obey: Player = (request) => {
  const questions = request.messages.filter(({ role }) => role === 'user')
  // The instruction is in the last question, or in the one before a follow-up.
  for (const question of questions.slice(-2).reverse().map(textOf)) {
    const turn = follow(question, request)
    if (!turn) continue
    const plan = turn.content ?? turn.calls?.map(({ name }) => name).join(' and ')
    return question.includes(THINK) ? { ...turn, reasoning: `I have to give ${plan} now.` } : turn
  }
  return undefined
}

function follow(question: string, request: ChatRequest): ModelTurn | undefined {
  const { messages, tools = [] } = request
  const said = question.indexOf(SAY)
  if (said >= 0) return { content: question.slice(said + SAY.length) }
  const calls = [...question.matchAll(/Call (\S+) with exactly these arguments:\n([^\n]*)/g)].map(
    ([, name = '', args = '']) => ({ name, arguments: args }),
  )
  const unknown = calls.find((call) => !tools.some(({ name }) => name === call.name))
  if (unknown) return { content: `I have no tool named ${unknown.name}.` }
  if (calls.length > 0) {
    return { content: /Before the call, write: ([^\n]*)/.exec(question)?.[1], calls }
  }
  if (question.includes(RECALL)) return { content: codesIn(request).join(' ') || 'I got no data.' }
  if (question.includes(ECHO_RESULT)) {
    return { content: messages.find((message) => message.role === 'tool')?.content || 'Nothing.' }
  }
  if (!question.includes(ECHO_KEY)) return undefined
  const args = messages.flatMap(callsOf)[0]?.arguments ?? ''
  return { content: textAt(tryParseJson(args), 'key') ?? 'I gave none.' }
}

/** A result is read with the call whose id it bears, wherever it stands. */
function codesIn({ messages, tools }: ChatRequest): string[] {
  const results = messages.filter((message) => message.role === 'tool')
  const resultOf = (id: string): string => {
    const at = results.findIndex(({ callId }) => callId === id)
    return at < 0 ? '' : (results.splice(at, 1)[0]?.content ?? '')
  }
  const texts = messages.flatMap((message) =>
    message.role === 'tool'
      ? []
      : [textOf(message), ...callsOf(message).map((call) => call.arguments + resultOf(call.id))],
  )
  return [JSON.stringify(tools), ...texts].join(' ').replace(RECALL, '').match(CODE) ?? []
}

const callsOf = (message: Message) => (message.role === 'assistant' && message.calls) || []

function textOf({ content }: Message): string {
  return typeof content === 'string' ? content : ''
}
