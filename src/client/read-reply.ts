import { createParser } from 'eventsource-parser'
import { InfraError } from '../errors.ts'
import { textAt, tryParseJson } from '../json.ts'
import { quote } from '../text/format.ts'
import { createDegenerationWatch } from './degeneration.ts'
import { errorMessageOf, explainRefusal, isHtml, outputFailureOf } from './server-errors.ts'
import type { Reply } from './types.ts'
import type { WireFormat } from './wire-format.ts'

export interface ReadOptions {
  /** Called for each event that carries output. Pings and empty chunks are not signs of life. */
  onOutput?(): void
  /** Leave a degenerate stream running, for a caller that asked for repetitive text. */
  allowLoops?: boolean
}

/** Characters of event data between two looks for a loop. */
const WATCH_INTERVAL = 2048

/** Reads a 200 response. The body, not the request, tells whether it is a stream. */
export async function readReply(
  pieces: AsyncIterable<string>,
  format: WireFormat,
  { onOutput, allowLoops }: ReadOptions = {},
): Promise<Reply> {
  const assembler = format.createAssembler()
  const watch = createDegenerationWatch()
  const events: { event?: string; data: string }[] = []
  const parser = createParser({ onEvent: (event) => events.push(event) })
  let beforeFirstEvent: string | undefined = ''
  let unwatched = 0

  /** Takes the events that have arrived. It gives the reply once there is no point in more. */
  function drain(): Reply | 'done' | undefined {
    for (const { event, data } of events.splice(0)) {
      beforeFirstEvent = undefined
      if (data.trim() === '[DONE]') return 'done'
      if (data.trim() === '') continue
      const json = tryParseJson(data)
      if (json === undefined) {
        throw new InfraError('broken-stream', `the stream held unreadable JSON: ${quote(data)}`)
      }
      const failure =
        errorMessageOf(json) ?? (event === 'error' ? (textAt(json, 'message') ?? data) : null)
      if (failure !== null) return failedReply(assembler.reply(), failure)
      if (!assembler.push(json)) continue
      onOutput?.()
      unwatched += data.length
      if (allowLoops || unwatched < WATCH_INTERVAL) continue
      unwatched = 0
      const reply = assembler.reply()
      const degeneration = watch(reply)
      if (degeneration) return { ...reply, degeneration }
    }
    return undefined
  }

  let end: Reply | 'done' | undefined
  for await (const piece of pieces) {
    if (beforeFirstEvent !== undefined) beforeFirstEvent += piece
    parser.feed(piece)
    end = drain()
    if (end) break
  }
  if (!end) {
    // The last event of a stream may lack its blank line.
    parser.feed('\n\n')
    end = drain()
  }
  if (typeof end === 'object') return end
  if (beforeFirstEvent !== undefined) return readWhole(beforeFirstEvent, format)

  const reply = assembler.reply()
  if (assembler.finished() && reply.finishReason !== 'abort') return reply
  throw new InfraError(
    'broken-stream',
    `the stream ended ${reply.finishReason ? 'with "abort"' : 'with no finish reason'}, so the ` +
      "reply may be incomplete. See the server's log.",
  )
}

/** The reply that an error message stands for, if it is about the output. Otherwise it throws. */
export function failedReply(sofar: Reply, message: string, status?: number): Reply {
  const failure = outputFailureOf(message)
  if (!failure) throw explainRefusal(message, status)
  return { ...sofar, ...failure }
}

function readWhole(text: string, format: WireFormat): Reply {
  const body = tryParseJson(text)
  const failure = errorMessageOf(body)
  if (failure !== null) return failedReply(format.createAssembler().reply(), failure, 200)
  const reply = format.decode(body)
  if (reply) return reply
  if (isHtml(text)) {
    throw new InfraError(
      'http-error',
      'the server answered with an HTML page, not an API reply. Check that --base-url names the ' +
        'API and not a web interface or a login page.',
      { status: 200, permanent: true },
    )
  }
  throw new InfraError(
    'broken-stream',
    `the server answered 200 with ${text.trim() ? `a body that is no reply: ${quote(text)}` : 'an empty body'}`,
  )
}
