import { findDefect, type JudgedExchange, parseArguments } from '../client/defects.ts'
import type { ChatRequest, Message, RawCall } from '../client/types.ts'
import type { ToolCall, Trace, Turn } from '../matchers/trace.ts'
import { plural } from '../text/format.ts'
import { checkArguments, type Tool, textOfResult } from './tool.ts'
import { TEMPORARY_FAILURE } from './tool-errors.ts'

/** A user message. A function sees the conversation so far, and may end it with `undefined`. */
export type UserMessage = string | ((trace: Trace) => string | undefined)

export interface Conversation extends Pick<ChatRequest, 'toolChoice' | 'responseFormat'> {
  /** What comes before the first user message. */
  opening: readonly Message[]
  user: readonly UserMessage[]
  tools: readonly Tool[]
  /** Replies allowed for each user message. */
  maxTurns: number
  /** Whether a call is to meet a temporary failure. The trace then leaves it out. */
  strikes?(call: ToolCall): boolean
  /** What the user says to an answer that does not end this turn, such as a go-ahead. */
  interject?(turn: Turn, index: number): string | undefined
}

export const DEFAULT_MAX_TURNS = 8

export type Send = (request: ChatRequest) => Promise<JudgedExchange>

/**
 * Plays the user and the tools against whatever `send` reaches. The first defect ends it: a broken
 * call that is sent back comes out one turn later looking like an outage.
 */
export async function holdConversation(conversation: Conversation, send: Send): Promise<Trace> {
  const { tools, maxTurns, toolChoice, strikes, interject } = conversation
  const byName = new Map(tools.map((tool) => [tool.name, tool]))
  const specs = tools.map((tool) => tool.spec())
  const trace: Trace = { calls: [], answer: '', said: '', turns: [] }
  // It may hold thousands, which `concat` copies much faster than a spread.
  let messages = conversation.opening
  let replies = 0
  // Filler comes after the system prompt, and has nothing to do with the task.
  let given = messages[0]?.role === 'system' ? String(messages[0].content) : ''
  const hear = (message: Message & { content: string }): Message => {
    given += `\n${message.content}`
    return message
  }

  const check = (name: string, args: Record<string, unknown>): string | undefined => {
    const tool = byName.get(name)
    return tool ? checkArguments(tool, args) : `${name} is not one of the tools on offer`
  }

  function toToolCall(raw: RawCall): ToolCall {
    const args = parseArguments(raw)
    const problem = args ? check(raw.name, args) : 'its arguments are not one JSON object'
    return {
      name: raw.name,
      args: args ?? {},
      rawArguments: raw.arguments,
      reply: replies,
      problem,
    }
  }

  async function takeTurn(
    turn: Turn,
    responseFormat: ChatRequest['responseFormat'],
  ): Promise<void> {
    let retries = 0
    let callsWhenPrompted = -1
    for (let used = 0; used < maxTurns + Math.min(retries, maxTurns); used++) {
      // A forced call can only be asked for once, or the model could never answer.
      const choice = toolChoice === 'none' || replies === 0 ? toolChoice : undefined
      const evidence = await send({ messages, tools: specs, toolChoice: choice, responseFormat })
      const { content, reasoning, calls: rawCalls, extra } = evidence.reply
      const calls = rawCalls.map(toToolCall)
      replies++
      turn.calls.push(...calls)
      turn.answer = content
      turn.said = joinTexts(turn.said, content)
      turn.defect = findDefect(evidence, check)
      if (turn.defect) return

      const results: Message[] = []
      for (const [index, call] of calls.entries()) {
        const callId = rawCalls[index]?.id ?? ''
        if (strikes?.(call)) {
          turn.calls.splice(turn.calls.indexOf(call), 1)
          results.push({ role: 'tool', callId, content: TEMPORARY_FAILURE })
          retries++
          continue
        }
        const result = await byName.get(call.name)?.run(call.args)
        const text = textOfResult(result)
        // A copy, since the mock's world may change after the model has seen this.
        call.result = typeof result === 'string' ? result : JSON.parse(text)
        results.push(hear({ role: 'tool', callId, content: text }))
      }
      messages = messages.concat(
        { role: 'assistant', content, reasoning, calls: rawCalls, extra },
        results,
      )
      if (calls.length > 0) continue
      // A model that does nothing with one go-ahead is not given another.
      const more = turn.calls.length > callsWhenPrompted && interject?.(turn, trace.turns.length)
      if (!more) return
      callsWhenPrompted = turn.calls.length
      messages = messages.concat(hear({ role: 'user', content: more }))
      retries++
    }
    turn.defect = {
      cause: 'turn-limit',
      message: `the model was still calling tools after ${plural(maxTurns, 'turn')}. If the task needs more, raise --max-turns.`,
    }
  }

  for (const [index, user] of conversation.user.entries()) {
    const content = typeof user === 'string' ? user : user(trace)
    if (content === undefined) break
    messages = messages.concat(hear({ role: 'user', content }))
    const turn: Turn = { calls: [], answer: '' }
    await takeTurn(
      turn,
      index === conversation.user.length - 1 ? conversation.responseFormat : undefined,
    )
    turn.given = trace.given = given
    trace.said = joinTexts(trace.said, turn.said)
    trace.turns.push(turn)
    trace.calls.push(...turn.calls)
    trace.answer = turn.answer
    trace.defect = turn.defect
    if (turn.defect) break
  }
  return trace
}

function joinTexts(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n')
}
