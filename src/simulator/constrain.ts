import type { WireRequest } from '../client/types.ts'
import { exampleOf } from '../example-value.ts'
import { tryParseJson, valueAt } from '../json.ts'
import type { ModelTurn } from '../run/suite.ts'

/** Holds a turn to the request's options, as an engine's decoding does. */
export function constrain(said: ModelTurn, request: WireRequest): ModelTurn {
  const turn = choose(said, request)
  const { extraBody } = request
  const isSerial =
    valueAt(extraBody, 'parallel_tool_calls') === false ||
    valueAt(extraBody, 'tool_choice', 'disable_parallel_tool_use') === true
  return {
    ...turn,
    content: stopsOf(request).reduce((text, stop) => text?.split(stop)[0], turn.content),
    calls: isSerial ? turn.calls?.slice(0, 1) : turn.calls,
  }
}

export function stopsOf({ extraBody }: WireRequest): string[] {
  const stops = [valueAt(extraBody, 'stop') ?? valueAt(extraBody, 'stop_sequences')].flat()
  return stops.filter((stop): stop is string => typeof stop === 'string' && stop !== '')
}

/** Applies `tool_choice` and the response format. */
function choose(turn: ModelTurn, request: WireRequest): ModelTurn {
  const { tools = [], toolChoice = 'auto', responseFormat } = request
  const { reasoning, content = '' } = turn
  const named = typeof toolChoice === 'object' ? toolChoice.name : undefined
  const calls = (turn.calls ?? []).filter(({ name }) => (named ?? name) === name)
  if (toolChoice !== 'none' && calls.length > 0) return { ...turn, calls }

  if (toolChoice === 'required' || named) {
    const tool = tools.find(({ name }) => (named ?? name) === name)
    if (!tool) throw new Error('tool_choice needs a tool that is among the tools')
    const args = JSON.stringify(exampleOf({ type: 'object', ...tool.parameters }))
    return { reasoning, calls: [{ name: tool.name, arguments: args }] }
  }
  if (responseFormat && tryParseJson(content) === undefined) {
    return { reasoning, content: JSON.stringify(exampleOf(responseFormat.schema)) }
  }
  return turn.calls?.length ? { reasoning, content: 'I cannot use a tool for that.' } : turn
}

export function isThinkingOff({ extraBody }: WireRequest): boolean {
  return (
    valueAt(extraBody, 'chat_template_kwargs', 'enable_thinking') === false ||
    valueAt(extraBody, 'thinking', 'type') === 'disabled' ||
    (valueAt(extraBody, 'reasoning_effort') ?? valueAt(extraBody, 'reasoning', 'effort')) === 'none'
  )
}
