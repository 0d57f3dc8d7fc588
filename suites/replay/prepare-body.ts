import { budgetOf, overrideFields } from '../../src/client/build-body.ts'
import { WIRE_FORMATS, withBudget } from '../../src/client/formats.ts'
import { listAt, textAt } from '../../src/json.ts'
import type { LoggedRequest } from '../../src/record/log-format.ts'
import type { Body } from '../../src/record/routes.ts'
import type { ReplayContext } from './definition.ts'
import { turnsOf } from './identify.ts'

/** Not the plain `web_search` of Responses, which Codex offers to every server, local ones too. */
const SERVER_TOOL = /^(mcp|web_search_\d|web_fetch|file_search|code_(interpreter|execution))/

/** Why a request cannot be sent again, if that is so. */
export function whyNotReplayed({ body }: LoggedRequest): string | undefined {
  const refers = turnsOf(body).some((turn) => textAt(turn, 'type') === 'item_reference')
  if (body.previous_response_id || body.conversation || refers) {
    return 'its history was kept by the server that first answered it. Have the client send "store": false'
  }
  const runsTools =
    listAt(body, 'mcp_servers').length > 0 ||
    listAt(body, 'tools').some((tool) => SERVER_TOOL.test(textAt(tool, 'type') ?? ''))
  return runsTools ? 'it has a tool that the server itself would run' : undefined
}

/** The logged body, with only what the user asked to override. */
export function prepareBody(request: LoggedRequest, { settings, server }: ReplayContext): Body {
  const { api } = request
  const body = api === 'responses' ? forLocalServer(request.body) : request.body
  const temperature =
    settings.replayTemperature ??
    (request.isRebuilt && body.temperature === undefined ? settings.temperature : undefined)
  const { topP, topK, minP, serverSampling, noStream } = settings
  const sampling = Object.entries({ temperature, top_p: topP, top_k: topK, min_p: minP })
    .filter(([, value]) => serverSampling || value !== undefined)
    .map(([field, value]) => [field, serverSampling ? null : value])
  const overridden = overrideFields(body, {
    ...Object.fromEntries(sampling),
    ...(noStream && { stream: false, stream_options: null }),
    // One reply is judged, and it is waited for.
    ...(Number(body.n) > 1 && { n: null }),
    ...(body.background === true && { background: null }),
  })
  const lacksBudget =
    (api === 'messages' || request.isRebuilt) && !budgetOf(body, WIRE_FORMATS[api])
  const budget = settings.maxTokens ?? (lacksBudget ? server.maxTokens : undefined)
  return budget ? withBudget(overridden, api, budget) : overridden
}

/** Codex sends these only to OpenAI: its image tool, and reasoning that only OpenAI can decrypt. */
function forLocalServer(body: Body): Body {
  const isHosted = (entry: unknown): boolean =>
    textAt(entry, 'type') === 'image_generation' ||
    Boolean(textAt(entry, 'encrypted_content')?.startsWith('gAAAA'))
  const lists = ['tools', 'input']
    .filter((key) => listAt(body, key).some(isHosted))
    .map((key) => [key, listAt(body, key).filter((entry) => !isHosted(entry))])
  return { ...body, ...Object.fromEntries(lists) }
}
