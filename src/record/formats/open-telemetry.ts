import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import type { RequestFormat, RequestOrReason } from '../log-format.ts'
import { readGeneration } from '../rebuild/read-generation.ts'
import type { Body } from '../routes.ts'

const SPAN_FIELDS = ['spanId', 'span_id', 'spanID', 'context', 'traceId', 'trace_id']
const MODEL_ATTRIBUTE = /^(gen_ai\.(input|prompt|request\.model)|ai\.prompt|llm\.input_messages)/

/** OTLP's JSON as a collector writes it, Jaeger's download, or spans one by one. */
export const openTelemetry: RequestFormat = {
  name: 'OpenTelemetry',
  matches: (row) =>
    ['resourceSpans', 'batches', 'spans'].some((key) => Array.isArray(row[key])) ||
    ('attributes' in row && SPAN_FIELDS.some((key) => key in row)),
  read(row) {
    const resources = [...listAt(row, 'resourceSpans'), ...listAt(row, 'batches')]
    const scopes = resources.flatMap((resource) => listAt(resource, 'scopeSpans'))
    const spans = [row, ...scopes].flatMap((scope) => listAt(scope, 'spans'))
    return ('attributes' in row ? [row] : spans).flatMap(readSpan)
  },
}

function readSpan(span: unknown): RequestOrReason[] {
  const events = listAt(span, 'events').map((event) => ({
    name: textAt(event, 'name') ?? '',
    attributes: attributesOf(event),
  }))
  const attributes: Body = Object.assign(
    {},
    ...events.map((event) => event.attributes),
    attributesOf(span),
  )
  if (!Object.keys(attributes).some((key) => MODEL_ATTRIBUTE.test(key))) return []
  // Earlier versions of the conventions make an event of each message.
  const messages = events.flatMap(({ name, attributes: message }) => {
    const role = /^gen_ai\.(\w+)\.message$/.exec(name)?.[1]
    return role ? { role, ...message } : []
  })
  const input = messages.length > 0 ? messages : undefined
  return readGeneration({ attributes, input, name: textAt(span, 'name') })
}

function attributesOf(owner: unknown): Body {
  const attributes = valueAt(owner, 'attributes') ?? valueAt(owner, 'tags')
  return Array.isArray(attributes) ? fromPairs(attributes) : Object(attributes)
}

const fromPairs = (pairs: unknown[]): Body =>
  Object.fromEntries(pairs.filter(isRecord).map(({ key, value }) => [key, unwrap(value)]))

/** OTLP wraps each value in the name of its type. */
function unwrap(value: unknown): unknown {
  if (!isRecord(value)) return value
  if (value.arrayValue) return listAt(value, 'arrayValue', 'values').map(unwrap)
  if (value.kvlistValue) return fromPairs(listAt(value, 'kvlistValue', 'values'))
  return 'intValue' in value ? Number(value.intValue) : Object.values(value)[0]
}
