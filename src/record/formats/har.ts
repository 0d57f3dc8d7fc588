import { isRecord, textAt, tryParseJson, valueAt } from '../../json.ts'
import { parseIfText } from '../../json-as-written.ts'
import type { RequestFormat } from '../log-format.ts'
import { apiOfRoute } from '../routes.ts'
import { isRefusal, promptSchemaOf, REFUSED_THEN } from './requests.ts'

/** A row is one of `log.entries`. Its headers and cookies are never read. */
export const har: RequestFormat = {
  name: 'HAR files',
  matches: (row) => 'startedDateTime' in row && isRecord(row.request),
  read({ request, response }) {
    const api = apiOfRoute(textAt(request, 'url') ?? '')
    if (!api || textAt(request, 'method') !== 'POST') return ['for another route']
    if (isRefusal(valueAt(response, 'status'))) return [REFUSED_THEN]
    const body = parseIfText(textOf(valueAt(request, 'postData')))
    if (!isRecord(body) || !promptSchemaOf(api).safeParse(body).success) {
      return ['whose body was not saved, or is no request of that API']
    }
    return [{ api, body, reply: tryParseJson(textOf(valueAt(response, 'content'))) }]
  },
}

function textOf(content: unknown): string {
  const text = textAt(content, 'text') ?? ''
  return textAt(content, 'encoding') === 'base64' ? Buffer.from(text, 'base64').toString() : text
}
