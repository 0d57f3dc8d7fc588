import { isRecord, listAt, textAt, valueAt } from '../json.ts'
import type { Api, ChatRequest, ToolChoice, ToolSpec } from './types.ts'

/**
 * A request that sends another client's body as it is, but for the model's name and `extraBody`.
 * The tools and the choice are read from it, so that the reply's defects can be found.
 * `label` stands for the body in the transcript.
 */
export function requestOfBody(api: Api, body: Record<string, unknown>, label: string): ChatRequest {
  return {
    api,
    body,
    messages: [{ role: 'user', content: label }],
    tools: listAt(body, 'tools').flatMap(readTool),
    toolChoice: readToolChoice(body.tool_choice),
    stream: body.stream === true,
  }
}

/** A namespace holds functions. Tools that the server itself would run have no name. */
export function readTool(entry: unknown): ToolSpec[] {
  if (textAt(entry, 'type') === 'namespace') return listAt(entry, 'tools').flatMap(readTool)
  const tool = valueAt(entry, 'function') ?? entry
  const name = textAt(tool, 'name')
  const schema = valueAt(tool, 'parameters') ?? valueAt(tool, 'input_schema')
  const description = textAt(tool, 'description') ?? ''
  return name ? [{ name, description, parameters: isRecord(schema) ? schema : {} }] : []
}

/** The namespace in which a body of the Responses API offers a function, if any. */
export function namespaceOf(name: string, body: unknown): string | undefined {
  const holder = listAt(body, 'tools').find((tool) =>
    listAt(tool, 'tools').some((member) => textAt(member, 'name') === name),
  )
  return textAt(holder, 'name') ?? undefined
}

export function readToolChoice(choice: unknown): ToolChoice | undefined {
  const name = textAt(choice, 'function', 'name') ?? textAt(choice, 'name')
  if (name) return { name }
  const mode = textAt(choice) ?? textAt(choice, 'type')
  if (mode === 'any' || mode === 'required') return 'required'
  return mode === 'auto' || mode === 'none' ? mode : undefined
}
