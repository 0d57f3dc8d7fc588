import { budgetOf } from '../client/build-body.ts'
import { findDeviations } from '../client/defects.ts'
import { WIRE_FORMATS } from '../client/formats.ts'
import { requestOfBody } from '../client/request-of-body.ts'
import { leakedThinking, separateThinking } from '../client/thinking.ts'
import type { Api, Reply } from '../client/types.ts'
import { messageOf } from '../errors.ts'
import { isRecord } from '../json.ts'
import { parseAsWritten } from '../json-as-written.ts'
import { withStandIns } from '../settings/stand-ins.ts'
import { findOwnDefect } from './find-defect.ts'
import { promptSchemaOf } from './formats/requests.ts'
import type { ProxiedRequest } from './proxy.ts'
import { replyOfCall, textOfPayload } from './read-call.ts'
import { appendRow } from './recording-file.ts'
import { apiOfRoute, type Body } from './routes.ts'
import { keyHiders } from './without-keys.ts'

export interface Recording {
  path: string
  baseUrl: string
}

/** What became of one call, in words for the terminal. */
export interface Report {
  route: string
  /** What the model did, when it answered. */
  decision?: string
  defect?: string
  warnings: string[]
  /** Why it is not in the file. */
  lost?: string
}

/** Appends a call to the recording. What it gives then looks for defects, which may take a while. */
export async function recordCall(
  call: ProxiedRequest,
  { path, baseUrl }: Recording,
): Promise<() => Report> {
  const api = apiOfRoute(call.path) ?? 'chat'
  const report: Report = { route: `/v1${WIRE_FORMATS[api].path}`, warnings: [] }
  const { inBody, inReply } = keyHiders(call, baseUrl)
  const { reply, raw = '', error } = await replyOfCall(call, api)
  if (error) report.warnings.push(error)
  let body: Body | undefined
  try {
    const parsed = parseAsWritten(textOfPayload(call.request))
    if (!isRecord(parsed) || !promptSchemaOf(api).safeParse(parsed).success) {
      throw new Error('its body is not a request of that API')
    }
    body = parsed
    const { content, reasoning, calls, finishReason, usage } = reply ?? {}
    const kept = reply && { content, reasoning: reasoning?.text, calls, finishReason, usage }
    const row = { time: call.time, url: report.route, status: call.response?.status }
    appendRow(
      path,
      withStandIns({ ...row, body: inBody(body), ...inReply({ reply: kept, error }) }),
    )
  } catch (error) {
    report.lost = messageOf(error)
  }
  return () => {
    try {
      Object.assign(report, body && reply && inspect(api, body, reply, raw))
    } catch (error) {
      report.warnings.push(`its reply could not be checked: ${messageOf(error)}`)
    }
    return withStandIns(inReply(report))
  }
}

function inspect(api: Api, body: Body, sent: Reply, raw: string): Omit<Report, 'route'> {
  const maxTokens = budgetOf(body, WIRE_FORMATS[api]) ?? Number.POSITIVE_INFINITY
  const request = { ...requestOfBody(api, body, ''), maxTokens }
  const reply = separateThinking(sent, request)
  const warnings = findDeviations({ request, reply }).map(({ message }) => message)
  if (leakedThinking(reply)) warnings.push('the server left thinking in the content')
  const defect = findOwnDefect({ request, reply, raw }, (message) => warnings.push(message))
  const names = reply.calls.map(({ name }) => name)
  return {
    decision: names.length > 0 ? `calls ${names.join(', ')}` : 'answers',
    defect: defect && `${defect.cause}: ${defect.message}`,
    warnings,
  }
}
