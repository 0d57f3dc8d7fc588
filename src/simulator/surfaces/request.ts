import { textOfParts } from '../../client/draft.ts'
import { readTool, readToolChoice } from '../../client/request-of-body.ts'
import type { Api, ContentPart, Message, WireRequest } from '../../client/types.ts'
import { isRecord, listAt, numberAt, textAt } from '../../json.ts'

/** The parts of a request that each API keeps in a place of its own. */
interface Parts {
  api: Api
  system?: unknown
  messages: Message[]
  schema: unknown
  budget: unknown
}

export function decodeRequest(body: unknown, parts: Parts): WireRequest {
  const { api, messages, schema } = parts
  if (!isRecord(body) || messages.length === 0) throw new Error('the request holds no message')
  const system = textOfParts(parts.system)
  return {
    api,
    model: textAt(body, 'model') ?? '',
    messages: system ? [{ role: 'system', content: system }, ...messages] : messages,
    tools: listAt(body, 'tools').flatMap(readTool),
    toolChoice: readToolChoice(body.tool_choice),
    responseFormat: isRecord(schema) ? { name: 'answer', schema } : undefined,
    maxTokens: numberAt(parts.budget) ?? Number.POSITIVE_INFINITY,
    stream: body.stream === true,
    sampling: { seed: numberAt(body, 'seed') ?? undefined },
    extraBody: body,
  }
}

/** A user message's content, in the parts of any of the APIs. */
export function decodeParts(content: unknown): string | ContentPart[] {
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

/** A tool result's content, in the parts of any of the APIs. */
export function decodeResult(content: unknown): { content: string; images?: string[] } {
  const images = listAt(content).flatMap((part) => imageOf(part) ?? [])
  return { content: textOfParts(content), ...(images.length > 0 && { images }) }
}
