import { createHash } from 'node:crypto'
import { listAt, textAt, valueAt } from '../../src/json.ts'
import type { LogEntry } from '../../src/record/read-log.ts'
import { callsOfReply, type LoggedCall } from '../../src/record/rebuild/read-message.ts'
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
export function identify(request: Omit<LogEntry, 'place'>): Identity {
  if (request.turn) {
    const { hash, conversation, messages } = request.turn
    const trail = conversation.slice(0, 12) + String(messages).padStart(6, '0')
    return { id: hash.slice(0, 12), salt: hash.slice(32), trail, conversation }
  }
  const { api, body } = request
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

/** The model's calls in the step before this request. */
export function callsBefore(body: Body): LoggedCall[] {
  const turns = turnsOf(body)
  const end = turns.findLastIndex(isModelTurn) + 1
  const start = turns.slice(0, end).findLastIndex((turn) => !isModelTurn(turn)) + 1
  return callsOfReply(turns.slice(start, end))
}
