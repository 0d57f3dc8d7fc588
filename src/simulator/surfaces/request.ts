import { textOfParts } from '../../client/draft.ts'
import { WIRE_FORMATS } from '../../client/formats.ts'
import { readTool, readToolChoice } from '../../client/request-of-body.ts'
import type {
  Api,
  AssistantMessage,
  ContentPart,
  Message,
  RawCall,
  WireRequest,
} from '../../client/types.ts'
import { isRecord, listAt, numberAt, textAt, valueAt } from '../../json.ts'

/** Where an API keeps the parts of a request. */
interface Layout {
  turns: string
  system?: string
  schema: string[]
  /** The roles and the types of item that it takes. */
  kinds: RegExp
  thoughtOf(turn: unknown): string | null
  callsOf(turn: unknown): unknown[]
}

const LAYOUTS: Record<Api, Layout> = {
  chat: {
    turns: 'messages',
    schema: ['response_format', 'json_schema', 'schema'],
    kinds: /^(system|developer|user|assistant|tool)$/,
    thoughtOf: (turn) => textAt(turn, 'reasoning') ?? textAt(turn, 'reasoning_content'),
    callsOf: (turn) => listAt(turn, 'tool_calls'),
  },
  messages: {
    turns: 'messages',
    system: 'system',
    schema: ['output_config', 'format', 'schema'],
    kinds: /^(system|user|assistant)$/,
    thoughtOf: (turn) => textAt(blocksOf(turn, 'thinking'), 0, 'thinking'),
    callsOf: (turn) => blocksOf(turn, 'tool_use'),
  },
  responses: {
    turns: 'input',
    system: 'instructions',
    schema: ['text', 'format', 'schema'],
    kinds: /^(system|developer|user|assistant|reasoning|(function|custom_tool)_call(_output)?)$/,
    thoughtOf: (item) =>
      textAt(item, 'type') === 'reasoning'
        ? textOfParts(valueAt(item, 'content') ?? valueAt(item, 'summary'))
        : null,
    callsOf: (item) => (textAt(item, 'type')?.endsWith('_call') ? [item] : []),
  },
}

/** Throws on a body that a real server would refuse. */
export function decodeRequest(api: Api, body: unknown): WireRequest {
  const layout = LAYOUTS[api]
  if (api === 'responses' && textAt(body, 'previous_response_id')) {
    throw new Error('no state is kept: send the history')
  }
  const text = api === 'responses' && textAt(body, 'input')
  const turns = text ? [{ role: 'user', content: text }] : listAt(body, layout.turns)
  if (!isRecord(body) || turns.length === 0) throw new Error('the request holds no message')
  const messages = decodeTurns(api, turns)
  const system = layout.system && textOfParts(body[layout.system])
  const schema = valueAt(body, ...layout.schema)
  const [budget] = WIRE_FORMATS[api].budgetFields.flatMap((field) => numberAt(body, field) ?? [])
  const wantsLogprobs = api === 'chat' && body.logprobs === true
  return {
    api,
    model: textAt(body, 'model') ?? '',
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: listAt(body, 'tools').flatMap(readTool),
    toolChoice: readToolChoice(body.tool_choice),
    responseFormat: isRecord(schema) ? { name: 'answer', schema } : undefined,
    maxTokens: budget ?? Number.POSITIVE_INFINITY,
    stream: body.stream === true,
    sampling: { seed: numberAt(body, 'seed') ?? undefined },
    logprobs: wantsLogprobs ? (numberAt(body, 'top_logprobs') ?? 0) : undefined,
    extraBody: body,
  }
}

// A long prompt has thousands of messages, so these are read by hand and not through a schema.
function decodeTurns(api: Api, turns: unknown[]): Message[] {
  const { kinds, thoughtOf, callsOf } = LAYOUTS[api]
  const messages: Message[] = []
  for (const turn of turns) {
    const kind = textAt(turn, 'role') ?? textAt(turn, 'type') ?? 'none'
    if (!kinds.test(kind)) throw new Error(`Unexpected message role or item: ${kind}`)
    const content = valueAt(turn, 'content')
    if (kind === 'system' || kind === 'developer') {
      messages.push({ role: 'system', content: textOfParts(content) })
    } else if (kind === 'tool') {
      messages.push(decodeResult(turn, 'tool_call_id', 'content'))
    } else if (kind.endsWith('_output')) {
      messages.push(decodeResult(turn, 'call_id', 'output'))
    } else if (kind === 'user') {
      const results = api === 'messages' ? blocksOf(turn, 'tool_result') : []
      messages.push(...results.map((block) => decodeResult(block, 'tool_use_id', 'content')))
      const said = decodeParts(content)
      if (results.length === 0 || said !== '') messages.push({ role: 'user', content: said })
    } else {
      // On Responses, reasoning, text and calls that follow each other are one message.
      const last = messages.at(-1)
      const isOpen = api === 'responses' && last?.role === 'assistant'
      const reply: AssistantMessage = isOpen ? last : { role: 'assistant', content: '' }
      if (!isOpen) messages.push(reply)
      if (kind === 'assistant') reply.content += textOfParts(content)
      const thought = thoughtOf(turn)
      if (thought) reply.reasoning = { text: thought, fields: [] }
      for (const call of callsOf(turn))
        reply.calls = [...(reply.calls ?? []), decodeCall(api, call)]
    }
  }
  return messages
}

function blocksOf(turn: unknown, type: string): unknown[] {
  return listAt(turn, 'content').filter((block) => textAt(block, 'type') === type)
}

function decodeCall(api: Api, call: unknown): RawCall {
  const own = api === 'chat' ? valueAt(call, 'function') : call
  const text = textAt(own, 'arguments') ?? textAt(own, 'input') ?? ''
  return {
    id: textAt(call, api === 'responses' ? 'call_id' : 'id') ?? '',
    name: textAt(own, 'name') ?? '',
    arguments: api === 'messages' ? JSON.stringify(valueAt(own, 'input') ?? {}) : text,
  }
}

/** A user message's content, in the parts of any of the APIs. */
function decodeParts(content: unknown): string | ContentPart[] {
  if (typeof content === 'string') return content
  const parts = listAt(content).map((part): ContentPart => {
    const url = imageOf(part)
    return url ? { type: 'image', url } : { type: 'text', text: textAt(part, 'text') ?? '' }
  })
  return parts.some(({ type }) => type === 'image') ? parts : textOfParts(content)
}

function imageOf(part: unknown): string | null {
  const data = textAt(part, 'source', 'data')
  if (data) return `data:${textAt(part, 'source', 'media_type')};base64,${data}`
  return (
    textAt(part, 'image_url', 'url') ?? textAt(part, 'image_url') ?? textAt(part, 'source', 'url')
  )
}

function decodeResult(result: unknown, idField: string, contentField: string): Message {
  const content = valueAt(result, contentField)
  const images = listAt(content).flatMap((part) => imageOf(part) ?? [])
  const callId = textAt(result, idField) ?? ''
  return {
    role: 'tool',
    callId,
    content: textOfParts(content),
    ...(images.length > 0 && { images }),
  }
}
