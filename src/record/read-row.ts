import { z } from 'zod'
import type { Api } from '../client/types.ts'
import { UsageError } from '../errors.ts'
import { parseRow } from '../files/json-lines.ts'
import { describeLine, type LinePlace } from '../files/read-lines.ts'
import { isRecord, textAt, tryParseJson, valueAt } from '../json.ts'
import { isLiteLlmRow, readLiteLlmRow } from './litellm.ts'
import { apiOfBody, apiOfRoute, type Body } from './routes.ts'

export interface LoggedRequest {
  api: Api
  body: Body
  /** What the log says came back, in any shape. */
  reply?: unknown
  /** The logger shortened some of its texts. */
  isCut?: boolean
}

export const ROW_SHAPE =
  'Each row is a request body such as {"messages": [{"role": "user", "content": "Hi"}]}, ' +
  '{"url": "/v1/messages", "body": {…}}, or a row of `tool-eval record` or of a LiteLLM log.'

const withMessages = z.object({ messages: z.array(z.object({ role: z.string() })).min(1) })
const withInput = z.object({ input: z.union([z.string(), z.array(z.unknown())]) })

export const promptSchemaOf = (api: Api): z.ZodType =>
  api === 'responses' ? withInput : withMessages

const OTHER_ROUTE =
  /(embeddings|completions|moderations|rerank|score|tokenize|count_tokens|models|(audio|images|videos)(\/\w+)?)$/
/** The request itself was at fault, so no server would answer it. */
const REFUSED = [400, 413, 422]

/** The request in a row of a log. For a sound row that holds none, it says what kind that is. */
export function readRow(value: unknown, place: LinePlace): LoggedRequest | string {
  const wrapped = valueAt(value, 'kwargs') ?? value
  const row = isRecord(wrapped) ? wrapped : {}
  const status =
    row.status === 'failure' ? valueAt(row, 'error_information', 'error_code') : row.status
  if (REFUSED.includes(Number(status)) && !row.reply) return 'that the server refused at the time'

  const request = isLiteLlmRow(row) ? readLiteLlmRow(row) : unwrap(row, place)
  if (typeof request === 'string') return request
  // The parsed copy would have its keys in another order, and a template may render them in order.
  parseRow(promptSchemaOf(request.api), request.body, describeLine(place), ROW_SHAPE)
  return request
}

/** A bare body, or one inside a row of a recording or of OpenAI's or Anthropic's batch file. */
function unwrap(row: Body, place: LinePlace): LoggedRequest | string {
  const outer = isRecord(row.request) && 'body' in row.request ? row.request : row
  const isBare = 'messages' in row || 'input' in row
  const inner = isBare ? row : (outer.body ?? row.params ?? row.request ?? row)
  const found = typeof inner === 'string' ? tryParseJson(inner) : inner
  const body = isRecord(found) ? found : {}
  const url = isBare ? null : (textAt(outer, 'url') ?? textAt(outer, 'path'))
  const named = url ? apiOfRoute(url) : row.params && row.custom_id ? 'messages' : undefined
  if (!named && (OTHER_ROUTE.test(url ?? '') || 'encoding_format' in body))
    return 'for another route'
  if (!named && url) {
    throw new UsageError(
      `${describeLine(place)}: url: it names no route of the three APIs. ${ROW_SHAPE}`,
    )
  }
  const api = named ?? ('messages' in body || 'input' in body ? apiOfBody(body) : 'chat') ?? 'chat'
  return { api, body, reply: row.reply ?? row.response }
}
