import { InfraError, UsageError } from '../errors.ts'
import { readJsonLineAt } from '../files/json-lines.ts'
import { readJsonRows } from '../files/json-rows.ts'
import { describeLine, type LinePlace } from '../files/read-lines.ts'
import { plural } from '../text/format.ts'
import { type LoggedRequest, ROW_SHAPE, readRow } from './read-row.ts'

interface ReadOptions {
  /** Hears of the rows that are left out or incomplete. */
  warn?(message: string): void
  /** It may still be being written, so half a last line is no error. */
  mayGrow?: true
}

/** Streams the requests of a log in any of its formats. */
export async function* readLog(
  path: string,
  what: string,
  { warn, mayGrow }: ReadOptions,
): AsyncGenerator<LoggedRequest & { place: LinePlace }> {
  const leftOut = new Map<string, { first: LinePlace; count: number }>()
  const leaveOut = (first: LinePlace, kind: string): void => {
    const seen = leftOut.get(kind) ?? { first, count: 0 }
    leftOut.set(kind, { ...seen, count: seen.count + 1 })
  }
  let isEmpty = true
  let firstCut: LinePlace | undefined
  const onTorn = (place: LinePlace): void => leaveOut(place, 'that ends in the middle')
  for await (const { value, place } of readJsonRows(path, what, { onTorn: mayGrow && onTorn })) {
    const request = readRow(value, place)
    if (typeof request === 'string') leaveOut(place, request)
    else {
      isEmpty = false
      if (request.isCut) firstCut ??= place
      yield { ...request, place }
    }
  }
  const notes = [...leftOut].map(
    ([kind, { first, count }]) =>
      `${describeLine(first)}: left out ${plural(count, 'row')} ${kind}.`,
  )
  if (isEmpty) throw new UsageError(`${path} holds no request. ${notes.join(' ') || ROW_SHAPE}`)
  for (const note of notes) warn?.(note)
  if (!firstCut) return
  warn?.(
    `${describeLine(firstCut)}: LiteLLM cut long texts short in this log. Raise its MAX_STRING_LENGTH_PROMPT_IN_DB.`,
  )
}

/** Reads one request again, so that a large log need not be held. `isSame` checks that it is the one. */
export async function readLogAt(
  place: LinePlace,
  what: string,
  isSame: (request: LoggedRequest) => boolean,
): Promise<LoggedRequest> {
  const request = await readJsonLineAt(place, what)
    .then((value) => readRow(value, place))
    .catch(() => undefined)
  if (typeof request === 'object' && isSame(request)) return request
  const message = `${describeLine(place)} changed during the run. Use a copy of the file.`
  throw new InfraError('harness-error', message)
}
