import { readToolChoice } from '../../client/request-of-body.ts'
import type { ToolChoice, ToolSpec } from '../../client/types.ts'
import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import { parseIfText } from '../../json-as-written.ts'
import type { RequestOrReason } from '../log-format.ts'
import type { Body } from '../routes.ts'
import { awaitsReply, messagesOf, type SessionMessage, SessionTree } from './conversation.ts'
import { encodeBody } from './encode-body.ts'
import { toolsFor } from './infer-tools.ts'
import { callsOfReply, PICTURE, readMessage } from './read-message.ts'

/** One call of a model, as a tracing tool keeps it. */
interface Generation {
  name: string | null
  /** By OpenTelemetry's conventions, the AI SDK's, OpenLLMetry's or OpenInference's. */
  attributes: Body
  input?: unknown
  output?: unknown
  parameters?: Body
}

export const PICTURES_NOTE = 'Images and files in the logs were replaced by a short text.'
const TOOLS_NOTE = 'The traces lack some of their tools, so those were worked out from their calls.'
const NO_PROMPT = 'with no prompt that we can read. Have the tracing tool keep the messages'

export function readGeneration(generation: Generation): RequestOrReason[] {
  const { attributes, name } = generation
  // These spans only wrap the calls of the model, which have spans of their own.
  const operation = `${attributes['gen_ai.operation.name'] ?? attributes['ai.operationId'] ?? name}`
  if (/^(ai\.\w+|\w+_agent|execute_tool|embeddings)$/.test(operation)) return []
  const attribute = (...names: string[]): unknown =>
    names.map((key) => parseIfText(attributes[key]) ?? unflatten(attributes, key)).find(Boolean)

  const input = parseIfText(generation.input)
  const reply =
    attribute('gen_ai.output.messages', 'ai.response.toolCalls', 'llm.output_messages') ??
    parseIfText(generation.output) ??
    attribute('gen_ai.completion')
  const parameters: Body = {
    temperature: attributes['gen_ai.request.temperature'],
    top_p: attributes['gen_ai.request.top_p'],
    ...Object(attribute('llm.invocation_parameters')),
    ...generation.parameters,
    ...(isRecord(input) && input),
  }
  const prompt = [
    attribute('gen_ai.input.messages', 'ai.prompt.messages', 'llm.input_messages'),
    parameters.messages ?? parameters.contents ?? parameters.input ?? parameters.prompt ?? input,
    attribute('gen_ai.prompt'),
  ]
    .map(readPrompt)
    .find(
      ({ history }) => history.some(({ role }) => role === 'user') && awaitsReply(history.at(-1)),
    )
  if (!prompt) return [NO_PROMPT]
  const { history } = prompt

  const asked = attribute('model_request_parameters')
  const [listed = []] = [
    attribute('gen_ai.tool.definitions', 'ai.prompt.tools', 'llm.tools', 'llm.request.functions'),
    parameters.tools ?? valueAt(input, 'config', 'tools') ?? valueAt(reply, 'tools'),
    [...listAt(asked, 'function_tools'), ...listAt(asked, 'output_tools')],
    prompt.tools,
  ]
    .map((found) => [parseIfText(found)].flat().flatMap(readTool))
    .filter((list) => list.length > 0)
  const unlisted = [...history.flatMap(({ calls }) => calls), ...callsOfReply(reply)].filter(
    (call) => !listed.some((tool) => tool.name === call.name),
  )
  const tools = toolsFor(unlisted, listed)

  const instructions = attribute('gen_ai.system_instructions') ?? parameters.system
  const content = instructions ?? parameters.instructions
  const system = history[0]?.role === 'system' ? '' : readMessage({ role: 'system', content }).text
  const choice =
    valueAt(asked, 'allow_text_output') === false
      ? 'required'
      : (attribute('ai.prompt.toolChoice') ?? parseIfText(parameters.tool_choice))
  const sampling = ['temperature', 'top_p'].flatMap((key) =>
    Number.isFinite(Number(parameters[key] ?? Number.NaN)) ? [[key, Number(parameters[key])]] : [],
  )
  const toolChoice = tools.length > 0 ? readChoice(choice) : undefined
  const body = encodeBody('chat', { messages: messagesOf(system, history), tools, toolChoice })
  const notes = [
    ...(unlisted.length > 0 ? [TOOLS_NOTE] : []),
    ...(history.some(({ text }) => text.includes(PICTURE)) ? [PICTURES_NOTE] : []),
  ]
  return [
    {
      api: 'chat',
      body: { ...body, ...Object.fromEntries(sampling) },
      reply,
      notes,
      isRebuilt: true,
    },
  ]
}

function readPrompt(found: unknown): { history: SessionMessage[]; tools: unknown[] } {
  const conversation = new SessionTree()
  const tools: unknown[] = []
  for (const message of [found ?? []].flat().map(asMessage)) {
    // LangChain's callback lists each tool as a message.
    if (textAt(message, 'content', 'function', 'name')) tools.push(message.content)
    else conversation.add(message)
  }
  return { history: conversation.history(), tools }
}

function asMessage(entry: unknown): Body {
  if (typeof entry === 'string') return { role: 'user', content: entry }
  const message = valueAt(entry, 'message') ?? entry
  if (!isRecord(message)) return {}
  // OpenInference wraps each part, and OpenLLMetry writes the list of parts as text.
  const parts = listAt(message, 'contents').map((part) => valueAt(part, 'message_content'))
  const parsed = parts.length > 0 ? parts : parseIfText(message.content)
  return Array.isArray(parsed) && parsed.every((part) => textAt(part, 'type'))
    ? { ...message, content: parsed }
    : message
}

/** Gathers attributes such as `llm.tools.0.tool.name` into the list that they spell. */
function unflatten(attributes: Body, prefix: string): unknown {
  const nest = (entries: [string[], unknown][]): unknown => {
    const leaf = entries.find(([path]) => path.length === 0)
    if (leaf) return leaf[1]
    const keys = [...new Set(entries.map(([[key = '']]) => key))]
    const under = (key: string): unknown =>
      nest(entries.flatMap(([[head, ...rest], value]) => (head === key ? [[rest, value]] : [])))
    return keys.every((key) => /^\d+$/.test(key))
      ? keys.sort((a, b) => Number(a) - Number(b)).map(under)
      : Object.fromEntries(keys.map((key) => [key, under(key)]))
  }
  const own = Object.entries(attributes).filter(([key]) => key.startsWith(`${prefix}.`))
  const pathOf = (key: string): string[] => key.slice(prefix.length + 1).split('.', 20)
  return own.length > 0 ? nest(own.map(([key, value]) => [pathOf(key), value])) : undefined
}

const SCHEMA_FIELDS = ['parameters', 'input_schema', 'inputSchema', 'parameters_json_schema']

function readTool(given: unknown): ToolSpec[] {
  const entry = parseIfText(valueAt(given, 'tool', 'json_schema') ?? given)
  const declared = listAt(entry, 'function_declarations')
  if (declared.length > 0) return declared.flatMap(readTool)
  const tool = valueAt(entry, 'function') ?? entry
  const name = textAt(tool, 'name')
  const schema = SCHEMA_FIELDS.map((key) => parseIfText(valueAt(tool, key))).find(isRecord)
  // Gemini writes its types in capitals, which is no JSON Schema. The calls then give the tool.
  if (!name || schema?.type === 'OBJECT') return []
  const parameters = schema ?? { type: 'object', properties: {} }
  return [{ name, description: textAt(tool, 'description') ?? '', parameters }]
}

function readChoice(choice: unknown): ToolChoice | undefined {
  const name = textAt(choice, 'toolName')
  return name ? { name } : readToolChoice(choice)
}
