import { type FileHandle, open } from 'node:fs/promises'
import type { z } from 'zod'
import { messageOf, UsageError } from '../errors.ts'
import { shorten } from '../text/format.ts'
import { oneLine } from '../text/printable.ts'
import { sniffEncoding } from './read-text.ts'
import { unreadable } from './unreadable.ts'

/** A prompt of a million tokens takes about 5 MB. A longer line is a file in another format. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024

const CHUNK_BYTES = 1024 * 1024
const [LF, CR] = [0x0a, 0x0d]

type Encoding = ReturnType<typeof sniffEncoding>

/** Where a row lies: enough to name it in a message and to read it again. */
export interface LinePlace {
  path: string
  /** From 1, as an editor counts. */
  line: number
  offset: number
  bytes: number
  encoding: Encoding
}

/**
 * Streams the rows of a JSON Lines file, one in memory at a time. Blank lines are passed over.
 * `what` names the file in errors, such as "the dataset".
 */
export async function* readJsonLines(
  path: string,
  what: string,
): AsyncGenerator<{ value: unknown; place: LinePlace }> {
  const file = await open(path).catch(unreadable(path, what))
  try {
    for await (const { content, ...position } of splitLines(file, path)) {
      const place = { path, bytes: content.length, ...position }
      const value = parseLine(content, place)
      if (value !== undefined) yield { value, place }
    }
  } catch (error) {
    unreadable(path, what)(error)
  } finally {
    await file.close()
  }
}

/** Reads again the one row that `readJsonLines` found at `place`. */
export async function readJsonLineAt(place: LinePlace, what: string): Promise<unknown> {
  const file = await open(place.path).catch(unreadable(place.path, what))
  try {
    const content = Buffer.allocUnsafe(place.bytes)
    const { bytesRead } = await file.read(content, 0, place.bytes, place.offset)
    return parseLine(content.subarray(0, bytesRead), place)
  } finally {
    await file.close()
  }
}

/** `file:line`, which editors and terminals open at that line. */
export function describeLine({ path, line }: Pick<LinePlace, 'path' | 'line'>): string {
  return `${path}:${line}`
}

/** Checks a row's shape. The error names the row by `where`, the field, and `expected`. */
export function parseRow<T>(
  schema: z.ZodType<T>,
  value: unknown,
  where: string,
  expected: string,
): T {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const field = issue?.path.length ? `${issue.path.join('.')}: ` : ''
  throw new UsageError(`${where}: ${oneLine(`${field}${issue?.message}`)}. ${expected}`)
}

/** Splits on bytes, not on decoded text, so that each line's offset is known. */
async function* splitLines(
  file: FileHandle,
  path: string,
): AsyncGenerator<{ content: Buffer; line: number; offset: number; encoding: Encoding }> {
  let encoding: Encoding | undefined
  let pieces: Buffer[] = []
  let [line, offset, position, afterCr] = [1, 0, 0, -1]
  for (;;) {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    const chunk = buffer.subarray(0, (await file.read(buffer, 0, CHUNK_BYTES, position)).bytesRead)
    encoding ??= sniffEncoding(chunk)
    if (chunk.length === 0) break
    let start = 0
    for (const { at, code } of findLineEnds(chunk, encoding)) {
      if (code === CR || position + at !== afterCr) {
        const content = Buffer.concat([...pieces, chunk.subarray(start, at)])
        pieces = []
        yield { content, line: line++, offset, encoding }
      }
      start = at + (encoding === 'utf-8' ? 1 : 2)
      offset = position + start
      if (code === CR) afterCr = offset
    }
    pieces.push(chunk.subarray(start))
    position += chunk.length
    if (position - offset > MAX_LINE_BYTES) {
      throw new UsageError(
        `${describeLine({ path, line })}: the line is longer than ${MAX_LINE_BYTES / 2 ** 20} MB. Write one JSON object on each line.`,
      )
    }
  }
  yield { content: Buffer.concat(pieces), line, offset, encoding }
}

function findLineEnds(chunk: Buffer, encoding: Encoding): { at: number; code: number }[] {
  const ends: { at: number; code: number }[] = []
  for (const code of [LF, CR]) {
    const mark = { 'utf-8': [code], 'utf-16le': [code, 0], 'utf-16be': [0, code] }[encoding]
    const needle = Buffer.from(mark)
    for (let at = chunk.indexOf(needle); at >= 0; at = chunk.indexOf(needle, at + 1)) {
      if (at % mark.length === 0) ends.push({ at, code })
    }
  }
  return ends.sort((a, b) => a.at - b.at)
}

/** Gives `undefined` for a blank line. The decoder drops a byte order mark. */
export function parseLine(content: Buffer, place: LinePlace): unknown {
  let text: string
  try {
    text = new TextDecoder(place.encoding, { fatal: true }).decode(content)
  } catch {
    throw new UsageError(`${describeLine(place)}: it is not UTF-8 text. Save the file as UTF-8.`)
  }
  if (text.trim() === '') return undefined
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new UsageError(
      `${describeLine(place)}: it is not JSON (${oneLine(shorten(messageOf(error), 160))}). Write one JSON object on each line.`,
    )
  }
}
