import { ERROR_CAUSES } from '../causes.ts'
import { WIRE_FORMATS } from '../client/formats.ts'
import { requestOfBody } from '../client/request-of-body.ts'
import type { ChatRequest } from '../client/types.ts'
import { isRecord, listAt, numberAt, textAt, tryParseJson, valueAt } from '../json.ts'
import type { StoredEvidence } from '../run/evidence-files.ts'
import type { RunRecord } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { type Sign, signOfRefusal } from '../run/sign.ts'

type Request = StoredEvidence['requests'][number]

/** Gives each of a case's requests what would show its failure, unless the case has said so itself. */
export function withSigns(requests: Request[], result: CaseResult, record: RunRecord): Request[] {
  const struck = requests.filter(({ seen }) => seen?.cause === result.cause)
  const culprits = struck.length > 0 ? struck : requests.slice(-1)
  const isSigned = requests.some(({ signs }) => signs?.length)
  return requests.map((request) => {
    const signs =
      isSigned || request.abandonMs
        ? (request.signs ?? [])
        : signsOf(request, culprits.includes(request), result, record)
    return {
      ...request,
      signs: signs.flatMap((sign) => (sign.is === 'ignored' ? promisesOf(request) : sign)),
    }
  })
}

/** A fault that comes and goes may strike any request, but some are meant to be refused. */
function signsOf(
  request: Request,
  isCulprit: boolean,
  { cause, fault, message, deviations, durationMs, promptTokens }: CaseResult,
  { settings }: RunRecord,
): Sign[] {
  const { seen } = request
  if (!isCulprit && ERROR_CAUSES.some((error) => error === seen?.cause)) return []
  const same: Sign[] = seen ? [{ is: 'same', calls: seen.calls, text: seen.text }] : []
  const refusal = signOfRefusal(message)
  switch (cause) {
    case 'degenerate-output':
    case 'tool-parser-error':
    case 'truncated':
    case 'leaked-tool-call':
    case 'malformed-arguments':
    case 'empty-answer':
      return [{ is: 'defect', kind: cause }]
    case 'schema-violation':
      return [offSchema(request), ...same]
    case 'protocol-violation':
      if (refusal) return [refusal]
      if (fault?.startsWith('deviation ')) return [asDefect(fault.slice('deviation '.length))]
      if (fault === 'missing-usage' || fault === 'wrong-usage') return [asDefect('wrong-usage')]
      if (fault === 'ignored-budget') return [asDefect('over-budget')]
      return [...(fault ? [] : deviations.map(asDefect)), { is: 'ignored' }]
    case 'http-error':
    case 'context-overflow':
      return refusal ? [refusal] : []
    case 'unreachable':
    case 'server-crash':
    case 'broken-stream':
      return [{ is: 'broken' }, ...(refusal ? [refusal] : [])]
    case 'timeout':
      return [
        { is: 'slow', seconds: settings.timeout ?? (durationMs || 30_000) / 1000, silent: true },
      ]
    case 'prompt-truncated':
      return isCulprit && promptTokens ? [{ is: 'prompt-tokens', min: promptTokens * 1.05 }] : []
    case 'wrong-behaviour':
    case 'turn-limit':
    case 'no-right-reply':
    case null:
      return [...same, ...(cause ? [] : deviations.map(asDefect))]
    default:
      return []
  }
}

const asDefect = (kind: string): Sign => ({ is: 'defect', kind })

function read({ body }: Request): ChatRequest {
  const json = tryParseJson(body)
  return requestOfBody('chat', isRecord(json) ? json : {}, '')
}

function offSchema(request: Request): Sign {
  const tools = (read(request).tools ?? []).map(({ name, parameters }) => [name, parameters])
  return { is: 'off-schema', tools: Object.fromEntries(tools) }
}

/** The ways to break what a request's own fields demand, on any of the three APIs. */
function promisesOf(request: Request): Sign[] {
  const { body, toolChoice } = read(request)
  const format =
    valueAt(body, 'response_format') ??
    valueAt(body, 'text', 'format') ??
    valueAt(body, 'output_config', 'format')
  const schema = valueAt(format, 'json_schema', 'schema') ?? valueAt(format, 'schema') ?? {}
  const stops = [valueAt(body, 'stop'), ...listAt(body, 'stop_sequences')].flat()
  const isSingle =
    valueAt(body, 'parallel_tool_calls') === false ||
    valueAt(body, 'tool_choice', 'disable_parallel_tool_use') === true
  const signs: (Sign | false)[] = [
    toolChoice === 'none' && { is: 'call-count', min: 0, max: 0 },
    toolChoice === 'required' && { is: 'call-count', min: 1 },
    typeof toolChoice === 'object' && { is: 'call-count', min: 1, name: toolChoice.name },
    isSingle && { is: 'call-count', min: 0, max: 1 },
    /^json/.test(textAt(format, 'type') ?? '') && { is: 'off-format', schema },
    ...stops.map((text): Sign | false => typeof text === 'string' && { is: 'holds', text }),
  ]
  const found = signs.filter((sign) => sign !== false)
  return found.length > 0 ? found : [asDefect('over-budget')]
}

/** A request's signs, with the facts of it that the checker needs and cannot afford to parse. */
export function checkOf(request: Request): object {
  const { body, tools = [], toolChoice, stream } = read(request)
  const budgets = Object.values(WIRE_FORMATS).flatMap(({ budgetFields }) => budgetFields)
  return {
    signs: request.signs ?? [],
    stream,
    budget: budgets.map((field) => numberAt(body, field)).find(Boolean),
    named: typeof toolChoice === 'object' || undefined,
    tools: tools.map(({ name }) => name),
  }
}
