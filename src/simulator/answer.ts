import type { ModelTurn } from '../run/suite.ts'
import type { Job } from './fault.ts'
import { type Tokenizer, textOfTurn } from './prompt.ts'
import type { Answer } from './surface.ts'

/** Gives a turn its ids and counts, and cuts it where the output budget ends. */
export function toAnswer(turn: ModelTurn, job: Job, tokenizer: Tokenizer, budget: number): Answer {
  const { serial, promptTokens, cachedTokens } = job
  const text = textOfTurn(turn)
  const tokens = tokenizer.count(text)
  const cut = tokens > budget
  let room = cut ? Math.floor((text.length * budget) / tokens) : text.length
  const take = (part = ''): string => {
    const taken = part.slice(0, room).toWellFormed()
    room -= taken.length
    return taken
  }

  const reasoning = take(turn.reasoning)
  const content = take(turn.content)
  const calls = (turn.calls ?? []).flatMap((call, index) => {
    const id = `call_${serial}_${index}`
    return take(call.name) === call.name
      ? { id, name: call.name, arguments: take(call.arguments) }
      : []
  })
  return {
    id: String(serial),
    content,
    reasoning,
    calls,
    promptTokens,
    cachedTokens,
    finishReason: cut ? 'length' : calls.length > 0 ? 'tool_calls' : 'stop',
    completionTokens: Math.min(tokens, budget),
  }
}
