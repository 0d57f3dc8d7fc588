import type { WireRequest } from '../client/types.ts'
import { isRecord, listAt, numberAt, tryParseJson, valueAt } from '../json.ts'
import type { ModelTurn } from '../run/suite.ts'

/** Holds a turn to `tool_choice` and the response format, as constrained decoding does. */
export function constrain(turn: ModelTurn, request: WireRequest): ModelTurn {
  const { tools = [], toolChoice = 'auto', responseFormat } = request
  const { reasoning, content = '' } = turn
  const named = typeof toolChoice === 'object' ? toolChoice.name : undefined
  const calls = (turn.calls ?? []).filter(({ name }) => (named ?? name) === name)
  if (toolChoice !== 'none' && calls.length > 0) return { ...turn, calls }

  if (toolChoice === 'required' || named) {
    const tool = tools.find(({ name }) => (named ?? name) === name)
    if (!tool) throw new Error('tool_choice needs a tool that is among the tools')
    const args = JSON.stringify(sampleOf({ type: 'object', ...tool.parameters }))
    return { reasoning, calls: [{ name: tool.name, arguments: args }] }
  }
  if (responseFormat && tryParseJson(content) === undefined) {
    return { reasoning, content: JSON.stringify(sampleOf(responseFormat.schema)) }
  }
  return turn.calls?.length ? { reasoning, content: 'I cannot use a tool for that.' } : turn
}

/** A small value that fits a plain JSON Schema. */
function sampleOf(schema: unknown): unknown {
  if (!isRecord(schema)) return null
  const fixed = schema.const ?? valueAt(schema, 'enum', 0)
  if (fixed !== undefined) return fixed
  const branch = valueAt(schema, 'anyOf', 0) ?? valueAt(schema, 'oneOf', 0)
  if (branch) return sampleOf(branch)
  switch ([schema.type].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        listAt(schema, 'required')
          .map(String)
          .map((key) => [key, sampleOf(valueAt(schema, 'properties', key))]),
      )
    case 'array':
      return [sampleOf(schema.items)]
    case 'string':
      return 'text'
    case 'integer':
    case 'number':
      return numberAt(schema, 'minimum') ?? 1
    case 'boolean':
      return true
    default:
      return null
  }
}
