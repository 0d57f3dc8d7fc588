import type { Api } from '../../client/types.ts'
import { isRecord, listAt, textAt, valueAt } from '../../json.ts'
import { keepFields, parseIfText } from '../../json-as-written.ts'
import type { RequestFormat, RequestOrReason } from '../log-format.ts'
import { apiOfBody, type Body } from '../routes.ts'
import { checkPrompt, isRefusal, REFUSED_THEN } from './requests.ts'

const CALL_TYPES: [RegExp, Api][] = [
  [/^a?completion$/, 'chat'],
  [/^a?anthropic_messages$/, 'messages'],
  [/^a?responses$/, 'responses'],
]

/** What the proxy adds to a body or reads from it. No server is meant to see these. */
const PROXY_FIELD =
  /^(_.*|litellm_.*|user_api_key.*|api_(key|base|version)|metadata|proxy_server_request|secret_fields|(extra_|provider_specific_)?headers?|(stream_|client_side_|request_)?timeout|(num|max)_retries|tags|ttl|cache|caching|guardrails|(disable_)?fallbacks|drop_params|(session|trace|user)_id|organization|allowed_model_region|(success|failure)_callback|extra_body)$/

const OWN_FIELDS = [
  'call_type',
  'model_parameters',
  'proxy_server_request',
  'standard_logging_object',
]

/** What LiteLLM leaves where it cut a text, and why such a row is left out. */
const CUT_MARKS = Object.entries({
  '(litellm_truncated skipped':
    'in which LiteLLM cut a long text short. Raise its MAX_STRING_LENGTH_PROMPT_IN_DB',
  '[base64_data truncated: ':
    'in which LiteLLM cut an image short. Raise its MAX_BASE64_LENGTH_FOR_LOGGING',
  '...truncated by litellm': "whose messages LiteLLM's logger cut short. Use its spend logs",
})

export function whyCut(texts: readonly string[]): string | undefined {
  return CUT_MARKS.find(([mark]) => texts.some((text) => text.includes(mark)))?.[1]
}

/** A spend log, a standard logging payload or a callback's arguments. */
export const liteLlm: RequestFormat = {
  name: "LiteLLM's logs",
  matches: (row) => OWN_FIELDS.some((key) => key in Object(row.kwargs ?? row)),
  read(outer, place) {
    const row: Body = Object(outer.kwargs ?? outer)
    const status =
      row.status === 'failure' ? valueAt(row, 'error_information', 'error_code') : row.status
    const found = isRefusal(status) ? REFUSED_THEN : readRow(row)
    return [typeof found === 'string' ? found : checkPrompt(found, place)]
  },
}

function readRow(row: Body): RequestOrReason {
  const payload = isRecord(row.standard_logging_object) ? row.standard_logging_object : row
  const callType = textAt(payload, 'call_type')
  const named = CALL_TYPES.find(([pattern]) => pattern.test(callType ?? ''))?.[1]
  if (callType && !named) return 'for another route'

  const received = parseIfText(
    row.proxy_server_request ?? valueAt(row, 'litellm_params', 'proxy_server_request'),
  )
  const sent = [valueAt(received, 'body'), received].find(
    (body) => valueAt(body, 'messages') ?? valueAt(body, 'input'),
  )
  const whole = isRecord(sent) ? sent : rebuild(payload, row.optional_params, named)
  const prompt = JSON.stringify(whole?.messages ?? whole?.input ?? null)
  if (!whole || prompt.includes('"redacted-by-litellm"')) {
    return 'with no prompt. LiteLLM keeps prompts with store_prompts_in_spend_logs, and without turn_off_message_logging'
  }
  const body = keepFields(
    { ...whole, ...Object.fromEntries(Object.entries(Object(whole.extra_body))) },
    (key, value) => value !== null && value !== undefined && !PROXY_FIELD.test(key),
  )
  if (body.stream !== true) delete body.stream_options
  const api = (isRecord(sent) ? named : undefined) ?? apiOfBody(body) ?? named ?? 'chat'
  return {
    api,
    body: api === 'messages' ? liftSystem(body) : body,
    reply: parseIfText(payload.response),
  }
}

/** The payload keeps the prompt apart from the other fields, and always calls it `messages`. */
function rebuild(payload: Body, options: unknown, api: Api | undefined): Body | undefined {
  const prompt = parseIfText(payload.messages)
  const turns = typeof prompt === 'string' && prompt ? [{ role: 'user', content: prompt }] : prompt
  if (!Array.isArray(turns) || turns.length === 0) return undefined
  const fields: Body = { ...Object(parseIfText(payload.model_parameters)), ...Object(options) }
  if (payload.stream === true) fields.stream = true
  if (!api || api === 'chat' || apiOfBody({ messages: turns }) === 'chat') {
    return { messages: turns, ...fields }
  }
  return { [api === 'responses' ? 'input' : 'messages']: turns, ...untranslate(fields, api) }
}

/** A call that LiteLLM translated has the client's history, but the fields of Chat Completions. */
function untranslate({ stream_options: _, ...fields }: Body, api: Api): Body {
  const tools = listAt(fields, 'tools')
  if (!tools.some((tool) => valueAt(tool, 'function'))) return fields
  const { tool_choice: choice, max_tokens, max_completion_tokens, ...others } = fields
  const isMessages = api === 'messages'
  const name = textAt(choice, 'function', 'name')
  const mode = isMessages && choice ? { type: choice === 'required' ? 'any' : choice } : choice
  return {
    ...others,
    [isMessages ? 'max_tokens' : 'max_output_tokens']: max_completion_tokens ?? max_tokens,
    tool_choice: name ? { type: isMessages ? 'tool' : 'function', name } : mode,
    tools: tools.map((tool) => {
      const { parameters, ...about } = Object(valueAt(tool, 'function'))
      return isMessages
        ? { ...about, input_schema: parameters }
        : { type: 'function', ...about, parameters }
    }),
  }
}

/** The payload files the system prompt of Messages as a message, which that API refuses. */
function liftSystem(body: Body): Body {
  const [first, ...messages] = listAt(body, 'messages')
  if (textAt(first, 'role') !== 'system') return body
  return { ...body, system: valueAt(first, 'content'), messages }
}
