import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import { parseIfText, stringifyAsWritten } from '../../json-as-written.ts'

// Every API and every framework has its own names for the same few parts of a message.

export interface LoggedCall {
  id: string
  name: string
  input: Record<string, unknown>
  arguments: string
  result?: string
}

export interface LoggedMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  text: string
  /** Without any signature, which only its own provider can check. */
  thinking: string
  calls: LoggedCall[]
  results: { id: string; text: string }[]
}

/** Most servers refuse a picture, and agents tell a model that cannot see much the same. */
export const PICTURE = '[An image or a file was here.]'

const ROLES: [RegExp, LoggedMessage['role']][] = [
  [/^(system|developer)$/i, 'system'],
  [/^(user|human)$/i, 'user'],
  [/^(assistant|ai|model)$/i, 'assistant'],
]
const CALL = /^(tool_use|tool[-_]?call|function(_call)?|custom_tool_call|local_shell_call)$/i
const RESULT = /^(tool[-_]?result|tool_call_response|(function|custom_tool)_call_output)$/i
const THINKING = /^(thinking|reasoning)$/
const MEDIA = /image|^(document|file|input_file|blob|uri|audio|input_audio)$/

const first = (value: unknown, ...keys: string[]): unknown =>
  keys.map((key) => valueAt(value, key)).find((found) => found !== undefined && found !== null)

/** Reads a message, or an item of Responses, in any dialect. */
export function readMessage(message: unknown): LoggedMessage {
  const type = textAt(message, 'type') ?? ''
  const named = textAt(message, 'role') ?? type
  const role = ROLES.find(([pattern]) => pattern.test(named))?.[1] ?? 'tool'
  const read: LoggedMessage = { role, text: '', thinking: '', calls: [], results: [] }
  const isItem = [CALL, RESULT, THINKING].some((kind) => kind.test(type))
  const content = isItem ? message : first(message, 'parts', 'content', 'contents')
  for (const part of [content].flat()) readPart(part, read)

  const more = [message, valueAt(message, 'additional_kwargs')]
  const calls = more
    .map((one) => parseIfText(first(one, 'tool_calls', 'calls')))
    .find(Array.isArray)
  read.calls.push(...(calls ?? []).flatMap(readCall))
  read.thinking ||= textAt(first(message, 'reasoning_content', 'reasoning')) ?? ''
  if (read.calls.length > 0 || (isItem && THINKING.test(type))) read.role = 'assistant'

  // LangChain gives a result the name of its tool for a role.
  const isResult = role === 'tool' && (type === 'tool' || textAt(message, 'role') !== null)
  if (isResult && read.calls.length + read.results.length === 0) {
    const id = first(message, 'tool_call_id', 'toolCallId', 'id')
    read.results.push({ id: idOf(id), text: textOf(content) })
  }
  return read
}

function readPart(part: unknown, read: LoggedMessage): void {
  const type = textAt(part, 'type') ?? ''
  const geminiCall = first(part, 'function_call', 'functionCall')
  const geminiResult = first(part, 'function_response', 'functionResponse')
  if (geminiCall || CALL.test(type) || (valueAt(part, 'toolName') && !type)) {
    read.calls.push(...readCall(geminiCall ?? part))
  } else if (geminiResult || RESULT.test(type)) {
    const result = geminiResult ?? part
    const id = first(result, 'tool_use_id', 'call_id', 'toolCallId', 'id')
    const text = textOf(first(result, 'content', 'output', 'result', 'response'))
    read.results.push({ id: idOf(id), text })
  } else if (THINKING.test(type)) {
    read.thinking += textOf(first(part, 'thinking', 'text', 'content'))
  } else {
    const text = textOfPart(part)
    if (text) read.text += read.text ? `\n\n${text}` : text
  }
}

function textOfPart(part: unknown): string | undefined {
  const type = textAt(part, 'type') ?? 'text'
  if (MEDIA.test(type) || first(part, 'inline_data', 'inlineData')) return PICTURE
  const text = typeof part === 'string' ? part : first(part, 'text', 'content', 'value')
  return type.endsWith('text') && typeof text === 'string' ? text : undefined
}

/** A result is text, parts, or any JSON that a tool returned. */
function textOf(content: unknown): string {
  if (content === undefined || content === null) return ''
  if (textAt(content, 'type') === 'json') return textOf(valueAt(content, 'value'))
  const isPart = (part: unknown): boolean => typeof content === 'string' || !!textAt(part, 'type')
  return [content]
    .flat()
    .map((part) => (isPart(part) ? textOfPart(part) : undefined) ?? stringifyAsWritten(part))
    .join('\n')
}

/** pi joins two ids with a bar, and some frameworks keep a list. */
const idOf = (id: unknown): string => String([id ?? ''].flat().at(-1)).replace(/\|.*/s, '')

function readCall(call: unknown): LoggedCall[] {
  const inner = first(call, 'tool_call') ?? call
  const about = first(inner, 'function') ?? inner
  const name = textAt(first(about, 'name', 'toolName')) ?? (valueAt(about, 'action') && 'shell')
  if (typeof name !== 'string') return []
  const given = first(about, 'arguments', 'input', 'args', 'action') || {}
  const parsed = parseIfText(given)
  // A free-form tool, such as Codex's apply_patch, becomes a function of one text.
  const input = isRecord(parsed) ? parsed : { input: given }
  const text = typeof given === 'string' && isRecord(parsed) ? given : stringifyAsWritten(input)
  return [{ id: idOf(first(inner, 'call_id', 'toolCallId', 'id')), name, input, arguments: text }]
}

/** The calls of a logged reply, which may be a response, a message, or a list of either's parts. */
export function callsOfReply(logged: unknown): LoggedCall[] {
  const reply = valueAt(logged, 'choices', 0) ?? valueAt(logged, 'candidates', 0) ?? logged
  if (Array.isArray(reply)) return reply.flatMap(callsOfReply)
  if (!isRecord(reply)) return []
  if (listAt(reply, 'output').length > 0) return callsOfReply(reply.output)
  const inner = [reply.message, reply.content].find(isRecord)
  if (inner) return callsOfReply(inner)
  return readMessage(reply.toolName ? { content: reply } : reply).calls
}
