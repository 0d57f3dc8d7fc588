import { InfraError } from '../errors.ts'
import { textAt, tryParseJson, valueAt } from '../json.ts'
import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'

const CONTEXT_OVERFLOW =
  /maximum context length|maximum model length|exceed_context_size|exceeds the (available )?context|larger than the max context size|longer than the (model's )?context length|ContextWindowExceeded|max_completion_tokens'? is too large|context_length_exceeded|context overflows|(prompt|input) is too long|(exceeds the|greater than) max_model_len|exceeds the maximum allowed length|when context the overflows|n_keep\b.{0,20}>=? n_ctx|greater than the context length|context (size|length) (has been |was )?exceeded|Reached context length|input token count .{0,20}exceeds/i

// The last three are Python's JSON errors, which vLLM's Messages API passes on for a broken call.
export const PARSER_FAILURE =
  /Failed to parse input at pos|output (that )?does not match the expected .{0,80}format|error parsing tool call|XML syntax error|Failed to parse tool call|error (in )?extracting tool call|Invalid diff: |Unterminated string starting at|Expecting (',' delimiter|property name)|Extra data: line/i

/** The statuses with which servers report on a model's output. Any other is an outage or a refusal. */
const ABOUT_OUTPUT = [200, 400, 422, 500]
/** A gateway's words for an answer that broke off on its way, whatever it then failed to parse. */
const OUTAGE = /upstream|connection ?(closed|reset|refused|error|aborted)|timed? ?out|gateway/i

const REPETITION = /The model is repeating the same chunk/i

/** What each engine says when tool calls are off, and how to turn them on. */
const TOOLS_OFF: [RegExp, string][] = [
  [
    /--enable-auto-tool-choice|--tool-call-parser/,
    'Restart vLLM with --enable-auto-tool-choice and a --tool-call-parser for this model.',
  ],
  [/requires --jinja/, 'Restart llama-server with --jinja.'],
  [/does not support tools/, 'Pick a model whose template supports tools, with --model.'],
]

const OTHER_TEMPLATE = 'Give the server another chat template.'

/** What chat templates say of a history that they will not render, and the way round it. */
const TEMPLATE_RULES: [RegExp, string][] = [
  [
    /only supports single tool.?calls?/i,
    'It takes one call a turn, and the model made several. Avoid that with ' +
      `--extra-body '{"parallel_tool_calls":false}', or give the server another chat template.`,
  ],
  [/roles must alternate/i, `It wants the user and the assistant to take turns. ${OTHER_TEMPLATE}`],
  [/system (role|messages?) (is |are )?not supported/i, `It has no system role. ${OTHER_TEMPLATE}`],
  [
    /Tool call IDs? should be/i,
    "It refuses the ids of the server's own calls. Check that the tool parser suits this model.",
  ],
  [/Jinja Exception|TemplateError/i, OTHER_TEMPLATE],
]

/** The message in an error body, whichever engine's envelope it is in. */
export function errorMessageOf(body: unknown): string | null {
  // Gemini wraps its error in a list.
  const error =
    valueAt(body, 'error') ?? valueAt(body, 0, 'error') ?? valueAt(body, 'response', 'error')
  if (error) return textAt(error) ?? textAt(error, 'message') ?? JSON.stringify(error)
  const flat = textAt(body, 'object') === 'error' || textAt(body, 'type') === 'error'
  return flat ? (textAt(body, 'message') ?? JSON.stringify(body)) : null
}

/** The words of an error response, from JSON if it is that. */
export function describeBody(text: string, location?: string | string[]): string {
  if (location) return `moved to ${location}`
  const json = tryParseJson(text)
  const message = errorMessageOf(json) ?? textAt(json, 'message') ?? textAt(json, 'detail') ?? text
  return isHtml(message) ? 'an HTML page' : message
}

export function isHtml(text: string): boolean {
  return /^\s*<(!doctype|!--|html|head|body)/i.test(text)
}

export function explainHtml(): InfraError {
  return new InfraError(
    'http-error',
    'the server answered with an HTML page, not an API reply. Check that --base-url names the ' +
      'API and not a web interface or a login page.',
    { status: 200, permanent: true },
  )
}

/** An error that reports on the model's output counts against the server, unlike an outage. */
export function outputFailureOf(
  message: string,
  status = 200,
): { parserError: string } | { degeneration: string } | undefined {
  // LiteLLM passes this on under several statuses, and nothing else says it.
  if (REPETITION.test(message)) return { degeneration: `the server stopped it: ${brief(message)}` }
  // What follows the parser's words may quote the model, so only what comes before them counts.
  const at = message.search(PARSER_FAILURE)
  const isOutput = at >= 0 && ABOUT_OUTPUT.includes(status) && !OUTAGE.test(message.slice(0, at))
  return isOutput ? { parserError: message } : undefined
}

export function describeRefusal(message: string, status?: number): string {
  return `(${status ? `HTTP ${status}` : 'in the stream'}: ${brief(message) || 'no message'})`
}

export function askForKey(problem: string, status: number): InfraError {
  return new InfraError(
    'http-error',
    `${problem}. Give it with --api-key, or in TOOL_EVAL_API_KEY ` +
      '(TOOL_EVAL_<TARGET>_API_KEY for a target with its own URL).',
    { status, permanent: true, wantsKey: true },
  )
}

/** Names the cause of a refusal, and the fix. There is no `status` for an error inside a stream. */
export function explainRefusal(message: string, status?: number): InfraError {
  const said = describeRefusal(message, status)
  const permanent = (text: string): InfraError =>
    new InfraError('http-error', text, { status, permanent: true })

  if (CONTEXT_OVERFLOW.test(message)) {
    return new InfraError(
      'context-overflow',
      `the prompt did not fit the server's window ${said}. Set --context-size to the real window.`,
      { status },
    )
  }
  const fix = TOOLS_OFF.find(([pattern]) => pattern.test(message))?.[1]
  if (fix) return permanent(`the server refused tool calls ${said}. ${fix}`)
  const way = TEMPLATE_RULES.find(([pattern]) => pattern.test(message))?.[1]
  if (way) {
    const text = `the model's chat template refused the conversation ${said}. ${way}`
    return new InfraError('http-error', text, { status })
  }
  if (status === 429) {
    const text = `the server limits the rate of requests ${said}. Lower --parallel, or raise the key's limit.`
    return new InfraError('http-error', text, { status })
  }
  // LiteLLM without a database says the last of any key but its master key.
  if (status === 401 || status === 403 || (status === 400 && /No connected db/i.test(message))) {
    return askForKey(`the server wants a valid key ${said}`, status)
  }
  if (status === 404 || status === 405) {
    return permanent(
      `the server has no such route or model ${said}. Check --base-url, --model and --api.`,
    )
  }
  if (status !== undefined && status >= 300 && status < 400) {
    return permanent(
      `the server redirected the request ${said}. Redirects are not followed, so that a key ` +
        'cannot go astray. Give the final address as --base-url.',
    )
  }
  if (status === 407) {
    return permanent(`the proxy wants credentials ${said}. Put them in its address, in HTTP_PROXY.`)
  }
  if (status === 503 && /loading/i.test(message)) {
    const advice = 'Give it time with --wait.'
    return new InfraError('http-error', `the server is not ready ${said}. ${advice}`, { status })
  }
  if (status === undefined) {
    return new InfraError('broken-stream', `the reply broke off ${said}. See the server's log.`)
  }
  return new InfraError('http-error', `the server refused the request ${said}. See its log.`, {
    status,
  })
}

function brief(message: string): string {
  return shorten(oneLine(message), 400)
}
