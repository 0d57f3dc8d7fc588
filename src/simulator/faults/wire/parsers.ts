import { textAt, tryParseJson, valueAt } from '../../../json.ts'
import type { Fault, Job } from '../../fault.ts'
import { sendError } from '../../http.ts'
import type { StreamEvent } from '../../surface.ts'
import { changingTurn } from '../builders.ts'
import { leakCalls } from '../model.ts'

const PARSE_ERROR = 'Failed to parse input at pos 12: <tool_call>'

/** Ends each reply that has a call: a stream with `last`, and a whole reply with HTTP 500. */
function failing(description: string, message: string, last: StreamEvent): Fault {
  return {
    description,
    create() {
      const failed = new WeakSet<Job>()
      return {
        turn(turn, job) {
          if (!turn.calls?.length) return turn
          if (job.request.stream) failed.add(job)
          else sendError(job.response, 500, message)
          return turn
        },
        events: (events, job) => (failed.has(job) ? [...events.slice(0, 1), last] : events),
      }
    },
  }
}

/** Output that the tool parser or the reasoning parser files in the wrong place, or gives up on. */
export const PARSER_FAULTS: Record<string, Fault> = {
  'stream-leak': changingTurn(
    'Leaves calls in the content, in streams only.',
    (turn, { request }) => (request.stream ? leakCalls(turn) : turn),
  ),
  'call-in-reasoning': changingTurn('Leaves calls at the end of the reasoning.', (turn) =>
    turn.calls?.length ? { reasoning: `${turn.reasoning ?? ''}${leakCalls(turn).content}` } : turn,
  ),
  'call-from-reasoning': changingTurn('Makes a call that the model only thought about.', (turn) => {
    const drafted = tryParseJson(
      /<tool_call>(.*?)<\/tool_call>/s.exec(turn.reasoning ?? '')?.[1] ?? '',
    )
    const name = textAt(drafted, 'name')
    if (!name) return turn
    const call = { name, arguments: JSON.stringify(valueAt(drafted, 'arguments')) }
    return { ...turn, calls: [call, ...(turn.calls ?? [])] }
  }),
  'answer-in-reasoning': changingTurn('Files the whole answer as reasoning.', (turn) => ({
    calls: turn.calls,
    reasoning: (turn.reasoning ?? '') + (turn.content ?? ''),
  })),
  'reasoning-in-content': changingTurn('Leaves reasoning in the content, in its tags.', (turn) => ({
    calls: turn.calls,
    content: (turn.reasoning ? `<think>${turn.reasoning}</think>` : '') + (turn.content ?? ''),
  })),
  'parser-error': failing('Answers a call with a parser error, as llama.cpp can.', PARSE_ERROR, {
    data: { error: { code: 500, type: 'server_error', message: PARSE_ERROR } },
  }),
  'silent-parser-error': failing(
    'Ends a stream without a word when its parser fails, as Ollama can.',
    "error parsing tool call: raw='{', err=unexpected end of JSON input",
    { data: { model: '', choices: [{ index: 0, delta: { content: '' }, finish_reason: null }] } },
  ),
}
