import { createHash } from 'node:crypto'
import { listAt, textAt, valueAt } from '../../src/json.ts'
import type { LoggedRequest } from '../../src/record/read-row.ts'
import type { Body } from '../../src/record/routes.ts'

export interface Identity {
  id: string
  /** Known only to those who have the request, so a baseline's hashes cannot be guessed. */
  salt: string
  /** A few characters for the tools and for each message. Prompts start alike where these do. */
  trail: string
  /** The start of `trail` that all requests of one conversation share. */
  conversation: string
}

/** These differ from one sending of a request to the next, and change no reply. */
const LABELS = ['model', 'user', 'metadata', 'prompt_cache_key', 'safety_identifier']
const MARK_BYTES = 5

export const turnsOf = (body: Body): unknown[] => [body.messages ?? body.input].flat()

const isModelTurn = (turn: unknown): boolean =>
  textAt(turn, 'role') === 'assistant' || /^(reasoning|\w+_call)$/.test(textAt(turn, 'type') ?? '')

/** Depends on the request alone, and not on its place or its neighbours in a log. */
export function identify({ api, body }: LoggedRequest): Identity {
  const turns = turnsOf(body)
  const head = [api, body.tools, body.system ?? body.instructions]
  const marks = [head, ...turns.map(asRendered)].map((part) =>
    createHash('sha256').update(withoutCacheMarks(part)).digest(),
  )
  const options = Object.entries(body)
    .filter(([key]) => !/^(messages|input|tools|system|instructions)$/.test(key))
    .filter(([key, value]) => !LABELS.includes(key) && (key !== 'stream' || value))
    .sort(([a], [b]) => (a < b ? -1 : 1))
  const whole = createHash('sha256')
    .update(Buffer.concat(marks))
    .update(JSON.stringify(options))
    .digest()
  const trail = Buffer.concat(marks.map((mark) => mark.subarray(0, MARK_BYTES)))
  const opening = turns.findIndex(isModelTurn)
  return {
    id: whole.toString('hex', 0, 6),
    salt: whole.toString('hex', 16),
    trail: trail.toString('latin1'),
    conversation: trail.toString('latin1', 0, opening < 0 ? undefined : (opening + 1) * MARK_BYTES),
  }
}

/** Agents move Anthropic's cache mark to the last message, and make a block of its text to hold it. */
function asRendered(turn: unknown): unknown {
  const [block, second] = listAt(turn, 'content')
  const text = textAt(block, 'type') === 'text' && !second && textAt(block, 'text')
  return text && valueAt(block, 'cache_control') ? { ...Object(turn), content: text } : turn
}

function withoutCacheMarks(part: unknown): string {
  return JSON.stringify(part).replace(/,"cache_control":\{[^{}]*\}/g, '')
}

/** The tools that a logged reply or a message calls, in the shape of any API. */
export function namesCalled(value: unknown): string[] {
  const message = valueAt(value, 'choices', 0, 'message') ?? value
  const parts = ['calls', 'tool_calls', 'content', 'output'].flatMap((key) => listAt(message, key))
  const own = textAt(message, 'type') === 'function_call' ? [message] : []
  return [...own, ...parts].flatMap(
    (part) => textAt(part, 'function', 'name') ?? textAt(part, 'name') ?? [],
  )
}

/** The tools that the model called in the step before this request. */
export function namesCalledBefore(body: Body): string[] {
  const turns = turnsOf(body)
  const end = turns.findLastIndex(isModelTurn) + 1
  const start = turns.slice(0, end).findLastIndex((turn) => !isModelTurn(turn)) + 1
  return turns.slice(start, end).flatMap(namesCalled)
}
