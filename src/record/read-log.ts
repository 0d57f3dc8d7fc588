import { requestOfBody } from '../client/request-of-body.ts'
import type { Api } from '../client/types.ts'
import { InfraError, isUsageError, messageOf, UsageError } from '../errors.ts'
import { readJsonRows } from '../files/json-rows.ts'
import { describeLine, type LinePlace, readTextAt } from '../files/read-lines.ts'
import { stringsIn } from '../json.ts'
import { parseAsWritten, stringifyAsWritten } from '../json-as-written.ts'
import { refuseEndlessRef } from '../json-schema.ts'
import { withStandIns } from '../settings/stand-ins.ts'
import { plural, quote } from '../text/format.ts'
import { LOG_FORMATS } from './formats/index.ts'
import { whyCut } from './formats/litellm.ts'
import { requests } from './formats/requests.ts'
import type { LogFormat, LoggedRequest, RequestOrReason } from './log-format.ts'
import { SessionTree } from './rebuild/conversation.ts'
import { type SessionTurn, turnsOfSession } from './rebuild/session-turns.ts'
import type { Body } from './routes.ts'
import { withoutKeyFields } from './without-keys.ts'

/** A row, and which of its requests is meant. In a session, `nth` counts the file's turns. */
export interface LogPlace extends LinePlace {
  nth: number
  isSession?: true
}

/** As the log has it, keys included. Only what `readLogAt` gives may be sent or written. */
export interface LogEntry extends LoggedRequest {
  place: LogPlace
  turn?: SessionTurn
}

interface LogOptions {
  /** Hears of each row that is left out, and what kind it is. */
  leaveOut(place: LinePlace, kind: string): void
  /** It may still be being written, so half a last line is no error. */
  mayGrow?: true
  /** For the turns of a session, in place of the agent's own. */
  api?: Api
  /** Keeps a request although its logger cut it short. */
  keepsCut?(request: LoggedRequest): boolean
}

/** The file is in none of the formats. A folder may well hold such files. */
export class NoLogError extends UsageError {
  readonly path: string

  constructor(path: string, problem: string) {
    super(`${problem} We can read ${LOG_FORMATS.map(({ name }) => name).join(', ')}.`)
    this.path = path
  }
}

/** A session may open with rows that say nothing of its format. */
const MAX_UNKNOWN_ROWS = 1000

const formatOf = (row: Body): LogFormat | undefined => LOG_FORMATS.find((one) => one.matches(row))

/** Streams the requests of a log in any of its formats. */
export async function* readLog(
  path: string,
  what: string,
  { leaveOut, mayGrow, api, keepsCut }: LogOptions,
): AsyncGenerator<LogEntry> {
  const conversation = new SessionTree()
  const waiting: { row: Body; place: LinePlace }[] = []
  let format: LogFormat | undefined
  const rows = readJsonRows(path, what, {
    onTorn: mayGrow && ((place) => leaveOut(place, 'that ends in the middle')),
    // A crash leaves a broken line in a session, and its agent reads on too.
    skipsLine(place) {
      const isSession = format !== undefined && 'tell' in format
      if (isSession) leaveOut(place, 'that a crash or an edit has broken')
      return isSession
    },
  })
  try {
    for await (const { value, place: at } of rows) {
      waiting.push({ row: Object(value), place: at })
      format ??= formatOf(Object(value))
      if (!format && waiting.length > MAX_UNKNOWN_ROWS) break
      if (!format) continue
      for (const { row, place } of waiting.splice(0)) {
        if ('tell' in format) {
          conversation.startRow(place)
          format.tell(row, conversation)
          continue
        }
        for (const [nth, found] of readRow(row, place).entries()) {
          if (typeof found === 'string') {
            leaveOut(place, found)
            continue
          }
          const cut = whyCut(stringsIn(found.body))
          if (cut && !keepsCut?.(found)) leaveOut(place, cut)
          else yield { ...checkSchemas(found, place), place: { ...place, nth } }
        }
      }
    }
  } catch (error) {
    throw format || !isUsageError(error) ? error : new NoLogError(path, error.message)
  }
  if (!format) {
    const problem = waiting[0]
      ? `${describeLine(waiting[0].place)}: it is no log that we know`
      : `${path} holds no request`
    throw new NoLogError(path, `${problem}.`)
  }
  if (!('tell' in format)) return
  let nth = 0
  for (const request of turnsOfSession(conversation, format.agent, api)) {
    // A spread would build the body.
    yield Object.assign(request, {
      place: { ...request.place, nth: nth++, isSession: true as const },
    })
  }
}

/** A row in no format gets the error that says how a request looks. */
function readRow(row: Body, place: LinePlace): RequestOrReason[] {
  const format = formatOf(row)
  return (format && 'read' in format ? format : requests).read(row, place)
}

function checkSchemas(request: LoggedRequest, place: LinePlace): LoggedRequest {
  try {
    for (const { name, parameters } of requestOfBody(request.api, request.body, '').tools ?? []) {
      refuseEndlessRef(parameters, `the tool ${quote(name)}`)
    }
    return request
  } catch (error) {
    throw new UsageError(`${describeLine(place)}: ${messageOf(error)}`)
  }
}

/** Counts the rows that are left out, and says so once for each kind. */
export function tallyLeftOut(): Pick<LogOptions, 'leaveOut'> & { notes(): string[] } {
  const kinds = new Map<string, { first: LinePlace; count: number }>()
  return {
    leaveOut(place, kind) {
      const { first = place, count = 0 } = kinds.get(kind) ?? {}
      kinds.set(kind, { first, count: count + 1 })
    },
    notes: () =>
      [...kinds].map(
        ([kind, { first, count }]) =>
          `${describeLine(first)}: left out ${plural(count, 'row')} ${kind}.`,
      ),
  }
}

/**
 * Reads one request again, so that a large log need not be held. `isSame` checks that it is the one.
 * Its body is spelled as in the log, with no key in it, and with stand-ins for its secrets.
 * `isAsParsed` says that neither the spelling nor a stand-in made a difference.
 */
export async function readLogAt(
  place: LogPlace,
  what: string,
  isSame: (request: Omit<LogEntry, 'place'>) => boolean,
  api?: Api,
): Promise<LoggedRequest & { isAsParsed: boolean }> {
  const found = await findAgain(place, what, api).catch(() => undefined)
  if (typeof found === 'object' && isSame(found)) {
    const bare = withoutKeyFields(found.body)
    const body = withStandIns(bare)
    return {
      api: found.api,
      isRebuilt: found.isRebuilt,
      body,
      isAsParsed: stringifyAsWritten(body) === JSON.stringify(bare),
    }
  }
  const message = `${describeLine(place)} changed during the run. Use a copy of the file.`
  throw new InfraError('harness-error', message)
}

async function findAgain(
  place: LogPlace,
  what: string,
  api?: Api,
): Promise<RequestOrReason | undefined> {
  if (!place.isSession) {
    return readRow(Object(parseAsWritten(readTextAt(place).trim())), place)[place.nth]
  }
  for await (const request of readLog(place.path, what, { leaveOut() {}, mayGrow: true, api })) {
    if (request.place.nth === place.nth) return request
  }
  return undefined
}
