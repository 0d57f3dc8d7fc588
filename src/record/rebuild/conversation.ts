import type { Message } from '../../client/types.ts'
import type { LinePlace } from '../../files/read-lines.ts'
import { type LoggedCall, readMessage } from './read-message.ts'

/** One message, with the results of its calls. */
export interface SessionMessage {
  parent?: SessionMessage
  role: 'system' | 'user' | 'assistant'
  text: string
  thinking: string
  calls: LoggedCall[]
  /** The row that began it. A step that a compaction carried over has none. */
  place?: LinePlace
}

/** A tree of steps, since users go back and agents compact. What is added follows the tip. */
export class SessionTree {
  /** In the order of the log. */
  readonly steps: SessionMessage[] = []
  /** The system prompt, where the log has it. */
  system?: string
  #tip?: SessionMessage
  #place?: LinePlace
  #rows = 0
  /** By a row's id or number: the tip after it, and how many steps there were before it. */
  readonly #marks = new Map<unknown, { tip?: SessionMessage; stepsBefore: number }>()
  #stepsBefore = 0
  readonly #replies = new Map<string, SessionMessage>()
  readonly #calls = new Map<string, LoggedCall>()

  startRow(place: LinePlace): void {
    this.#place = place
    this.#stepsBefore = this.steps.length
    this.mark(this.#rows++)
  }

  /** Names the current row, so that a later one can follow it. */
  mark(id: unknown): void {
    if (id === undefined || id === null) return
    this.#marks.set(id, { tip: this.#tip, stepsBefore: this.#stepsBefore })
  }

  knows(id: unknown): boolean {
    return this.#marks.has(id)
  }

  /** `null` starts a new root. With an id that no row had, the conversation just goes on. */
  goTo(id: unknown): void {
    if (id === null || this.knows(id)) this.#tip = this.#marks.get(id)?.tip
  }

  /** Adds a message in any dialect. Those with the same `replyId` are parts of one reply. */
  add(message: unknown, replyId?: string | null): void {
    const { role, text, thinking, calls, results } = readMessage(message)
    if (role === 'assistant') {
      if (text || thinking || calls.length > 0) this.#addReply({ text, thinking, calls }, replyId)
    }
    for (const result of results) {
      const call = this.#calls.get(result.id) ?? this.#unanswered(result.id)
      if (call) call.result ??= result.text
    }
    if (role !== 'assistant' && role !== 'tool' && text) this.#append(role).text = text
  }

  /** Starts again from `messages`, followed by the history from the row `firstKept` on. */
  restart(messages: readonly unknown[], firstKept?: unknown): void {
    const later = new Set(this.steps.slice(this.#marks.get(firstKept)?.stepsBefore ?? Infinity))
    const kept = this.history().filter((step) => later.has(step))
    const place = this.#place
    this.#tip = this.#place = undefined
    for (const message of messages) this.add(message)
    for (const step of kept) this.#push({ ...step, parent: this.#tip, place: undefined })
    this.#place = place
  }

  /** Takes back the user's last turns, with all that followed them. */
  undo(turns: number): void {
    const asked = this.history().filter(({ role }) => role === 'user')
    if (turns > 0) this.#tip = asked.at(-turns)?.parent
  }

  history(): SessionMessage[] {
    return historyOf(this.#tip)
  }

  #addReply(
    part: Pick<SessionMessage, 'text' | 'thinking' | 'calls'>,
    replyId?: string | null,
  ): void {
    const tip = this.#tip
    const isOpen =
      tip?.role === 'assistant' &&
      Boolean(tip.place) === Boolean(this.#place) &&
      tip.calls.every(({ result }) => result === undefined)
    // Some servers give every reply the same id, so it counts only while that reply is the tip.
    const isSameReply = replyId && this.#replies.get(replyId) === tip
    const step = tip && (isOpen || isSameReply) ? tip : this.#append('assistant')
    if (replyId) this.#replies.set(replyId, step)
    step.text = [step.text, part.text].filter(Boolean).join('\n\n')
    step.thinking += part.thinking
    for (const call of part.calls) {
      call.id ||= `call${String(this.#calls.size).padStart(5, '0')}`
      this.#calls.set(call.id, call)
      step.calls.push(call)
    }
  }

  /** Gemini and some frameworks log no ids, so their results go by order. */
  #unanswered(id: string): LoggedCall | undefined {
    const open = this.#tip?.calls.filter(({ result }) => result === undefined)
    return id === '' || open?.length === 1 ? open?.[0] : undefined
  }

  #append(role: SessionMessage['role']): SessionMessage {
    const place = this.#place
    return this.#push({ parent: this.#tip, role, text: '', thinking: '', calls: [], place })
  }

  #push(step: SessionMessage): SessionMessage {
    this.steps.push(step)
    this.#tip = step
    return step
  }
}

export function historyOf(last: SessionMessage | undefined): SessionMessage[] {
  const steps: SessionMessage[] = []
  for (let step = last; step; step = step.parent) steps.push(step)
  return steps.reverse()
}

/** A model has its turn after the user has spoken, or after its calls. */
export const awaitsReply = (last: SessionMessage | undefined): last is SessionMessage =>
  last?.role === 'user' || Boolean(last?.calls.length)

/** The history in the form that strict chat templates take: roles in turn, and every call answered. */
export function messagesOf(
  system: string | undefined,
  steps: readonly SessionMessage[],
): Message[] {
  const messages: Message[] = system ? [{ role: 'system', content: system }] : []
  for (const { role, text, thinking, calls } of steps) {
    const last = messages.at(-1)
    if (role === 'assistant') {
      if (!text && calls.length === 0) continue
      const reasoning = { text: thinking, fields: ['reasoning_content', 'reasoning'] }
      messages.push(
        { role, content: text, calls, reasoning: thinking.trim() ? reasoning : undefined },
        ...calls.map(({ id, result = 'The call was interrupted.' }) => ({
          role: 'tool' as const,
          callId: id,
          content: result,
        })),
      )
      continue
    }
    const sender = role === 'system' && (!last || last.role === 'system') ? 'system' : 'user'
    if (last?.role === sender) last.content += `\n\n${text}`
    else messages.push({ role: sender, content: text })
  }
  return messages
}
