import { z } from 'zod'
import type { Api } from '../../client/types.ts'
import { UsageError } from '../../errors.ts'
import { parseRow } from '../../files/json-lines.ts'
import { describeLine, type LinePlace } from '../../files/read-lines.ts'
import { isRecord, textAt } from '../../json.ts'
import { parseIfText } from '../../json-as-written.ts'
import { quote } from '../../text/format.ts'
import type { LoggedRequest, RequestFormat, RequestOrReason } from '../log-format.ts'
import { apiOfBody, apiOfRoute, type Body } from '../routes.ts'

const ROW_SHAPE =
  'Each row is a request body such as {"messages": [{"role": "user", "content": "Hi"}]}, ' +
  '{"url": "/v1/messages", "body": {…}}, or a row of `tool-eval record` or of a LiteLLM log.'

const withMessages = z.object({ messages: z.array(z.object({ role: z.string() })).min(1) })
const withInput = z.object({ input: z.union([z.string(), z.array(z.unknown())]) })

export const promptSchemaOf = (api: Api): z.ZodType =>
  api === 'responses' ? withInput : withMessages

const OTHER_ROUTE =
  /(embeddings|completions|moderations|rerank|score|tokenize|count_tokens|models|(audio|images|videos)(\/\w+)?)$/
/** A field that says what the reply should be. No API has one. */
const EXPECTATION =
  /^(expect|ideal|ground_?truth|gold|correct|assert|tool_?(name|args|input))|^(answers?|label|target|reference|arguments|args|tool|function)$/i
/** A row that has `input` and one of these is meant for Responses. */
const RESPONSES_FIELD =
  /^(model|instructions|tools|stream|store|max_output_tokens|temperature|reasoning|previous_response_id|conversation)$/

export const REFUSED_THEN = 'that the server refused at the time'
/** The request itself was at fault, so no server would answer it. */
export const isRefusal = (status: unknown): boolean => [400, 413, 422].includes(Number(status))

/** A bare body, or one inside a row of a recording or of OpenAI's or Anthropic's batch file. */
export const requests: RequestFormat = {
  name: 'recordings, request bodies and batch files',
  matches: (row) =>
    ['messages', 'input', 'body', 'params', 'request', 'kwargs'].some((key) => key in row),
  read(row, place) {
    if (isRefusal(row.status) && !row.reply) return [REFUSED_THEN]
    return [unwrap(Object(row.kwargs ?? row), place)]
  },
}

export function checkPrompt(request: LoggedRequest, place: LinePlace): LoggedRequest {
  // The parsed copy would have its keys in another order, and a template may render them in order.
  parseRow(promptSchemaOf(request.api), request.body, describeLine(place), ROW_SHAPE)
  return request
}

function unwrap(row: Body, place: LinePlace): RequestOrReason {
  const outer = isRecord(row.request) && 'body' in row.request ? row.request : row
  const isBare = 'messages' in row || 'input' in row
  const found = parseIfText(isBare ? row : (outer.body ?? row.params ?? row.request ?? row))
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
  if (isBare) refuseTestCase(row, place)
  const api = named ?? ('messages' in body || 'input' in body ? apiOfBody(body) : 'chat') ?? 'chat'
  return checkPrompt({ api, body, reply: row.reply ?? row.response }, place)
}

/** Sent as a request, a test case would pass with its expectation unread. */
function refuseTestCase(row: Body, place: LinePlace): void {
  const keys = Object.keys(row)
  const isRequest = 'messages' in row || keys.some((key) => RESPONSES_FIELD.test(key))
  const field =
    keys.find((key) => EXPECTATION.test(key)) ??
    (isRequest ? undefined : keys.find((key) => key !== 'input'))
  if (field === undefined) return
  throw new UsageError(
    `${describeLine(place)}: this row looks like a test case and not a request, since it has the field ${quote(field)}. ` +
      '--replay checks no expected answer. Write your cases as YAML scenarios (docs/yaml.md), and run them with --include.',
  )
}
