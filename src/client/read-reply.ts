import { InfraError } from '../errors.ts'
import { isRecord, MAX_JSON_DEPTH, textAt, valueAt } from '../json.ts'
import { formatCount, quote } from '../text/format.ts'
import { createDegenerationWatch } from './degeneration.ts'
import { parseWireJson } from './parse-wire-json.ts'
import { readEvents } from './read-events.ts'
import {
  errorMessageOf,
  explainHtml,
  explainRefusal,
  isHtml,
  outputFailureOf,
} from './server-errors.ts'
import type { Reply } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export interface ReadOptions {
  /** Called for each event that carries output. Pings and empty chunks are not signs of life. */
  onOutput?(): void
  /** Leave a degenerate stream running, for a caller that asked for repetitive text. */
  allowLoops?: boolean
  /** The output budget that was sent. A stream that runs far past it is given up. */
  maxTokens?: number
}

/** Characters of event data between two looks for a loop. */
const WATCH_INTERVAL = 2048
/** Four times what prose and code average. */
const MAX_CHARACTERS_PER_TOKEN = 16

const NOT_JSON = {
  kind: 'non-finite-number',
  message: 'a logprob came as a bare NaN or Infinity, which is not JSON',
}

/** Reads a 200 response. The body, not the request, tells whether it is a stream. */
export async function readReply(
  pieces: AsyncIterable<string>,
  format: WireFormat,
  { onOutput, allowLoops, maxTokens = Number.POSITIVE_INFINITY }: ReadOptions = {},
): Promise<Reply> {
  const assembler = format.createAssembler()
  const watch = createDegenerationWatch()
  let unwatched = 0

  for await (const events of readEvents(pieces)) {
    if (typeof events === 'string') return readWhole(events, format)
    for (const { event, data } of events) {
      if (data.trim() === '[DONE]') return endOfStream(assembler.reply())
      if (data.trim() === '') continue
      const { json, strict } = parseEvent(data)
      if (!strict) assembler.note(NOT_JSON.kind, NOT_JSON.message)
      const failure =
        errorMessageOf(json) ?? (event === 'error' ? (textAt(json, 'message') ?? data) : null)
      if (failure !== null) return failedReply(assembler.reply(), failure, { body: json })
      if (!isRecord(json)) assembler.note('wrong-type', 'an event of the stream is not an object')
      else if (format.namesEvents && event !== json.type) {
        assembler.note('unnamed-event', 'an event came without its type on an `event:` line')
      }
      const carriedOutput = assembler.push(json)
      if (format.lastEvents?.includes(textAt(json, 'type') ?? '')) {
        return endOfStream(assembler.reply())
      }
      if (!carriedOutput) continue
      onOutput?.()
      unwatched += data.length
      if (allowLoops || unwatched < WATCH_INTERVAL) continue
      unwatched = 0
      const reply = assembler.reply()
      const degeneration = watch(reply)
      if (degeneration) return { ...reply, degeneration }
      refuseRunaway(reply, maxTokens)
    }
  }
  return endOfStream(assembler.reply())
}

/** The reply that an error message stands for, if it is about the output. Otherwise it throws. */
export function failedReply(
  sofar: Reply,
  message: string,
  { status, body }: { status?: number; body?: unknown },
): Reply {
  // A gateway that has already answered 200 gives the real status in its error.
  const inner = Number(valueAt(body, 'error', 'code'))
  const failure = outputFailureOf(message, inner >= 400 && inner < 600 ? inner : status)
  if (!failure) throw explainRefusal(message, status)
  return { ...sofar, ...failure }
}

function parseEvent(data: string): ReturnType<typeof parseWireJson> {
  const parsed = parseWireJson(data)
  if (parsed.json !== undefined) return parsed
  throw new InfraError(
    'broken-stream',
    `an event of the stream is not JSON, or is nested over ${MAX_JSON_DEPTH} deep: ${quote(data)}`,
  )
}

function refuseRunaway({ content, reasoning, calls }: Reply, maxTokens: number): void {
  const texts = [content, reasoning?.text ?? '', ...calls.map((call) => call.arguments)]
  const written = texts.reduce((total, text) => total + text.length, 0)
  if (written <= maxTokens * MAX_CHARACTERS_PER_TOKEN + 2 * WATCH_INTERVAL) return
  throw new InfraError(
    'broken-stream',
    `the stream ran to ${formatCount(written)} characters on a budget of ` +
      `${formatCount(maxTokens)} tokens, so it was given up. Check that the server honours max_tokens.`,
  )
}

function endOfStream(reply: Reply): Reply {
  if (reply.finishReason !== null) return refuseAborted(reply)
  throw new InfraError(
    'broken-stream',
    "the stream ended with no finish reason, so the reply may be incomplete. See the server's log.",
  )
}

/** Finish reasons by which the server, and not the model, ended the reply. */
const GIVEN_UP =
  /^(abort(ed)?|error|cancell?ed|timeout|content_filter|insufficient_system_resource)$/

function refuseAborted(reply: Reply): Reply {
  if (!GIVEN_UP.test(reply.finishReason ?? '')) return reply
  throw new InfraError(
    'broken-stream',
    `the server gave the reply up ("${reply.finishReason}") before it ended. See its log.`,
  )
}

function readWhole(text: string, format: WireFormat): Reply {
  const { json: body, strict } = parseWireJson(text)
  const failure = errorMessageOf(body)
  if (failure !== null)
    return failedReply(format.createAssembler().reply(), failure, { status: 200, body })
  const reply = format.decode(body)
  if (!strict) reply?.deviations.push(NOT_JSON)
  if (reply) return refuseAborted(reply)
  if (isHtml(text)) throw explainHtml()
  throw new InfraError(
    'broken-stream',
    `the server answered 200 with ${text.trim() ? `a body that is no reply: ${quote(text)}` : 'an empty body'}`,
  )
}
