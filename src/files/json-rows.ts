import { type FileHandle, open } from 'node:fs/promises'
import { UsageError } from '../errors.ts'
import { describeLine, type LinePlace, MAX_LINE_BYTES, parseLine } from './json-lines.ts'
import { sniffEncoding } from './read-text.ts'
import { unreadable } from './unreadable.ts'

const CHUNK_BYTES = 1024 * 1024
const [LF, CR, QUOTE, BACKSLASH] = [0x0a, 0x0d, 0x22, 0x5c]
const [OPEN_LIST, CLOSE_LIST, OPEN, CLOSE] = [0x5b, 0x5d, 0x7b, 0x7d]
/** White space, commas, the byte order marks of files that were joined, and a crash's zeros. */
const BETWEEN_ROWS = new Set([0x20, 0x09, 0x2c, 0xef, 0xbb, 0xbf, 0xfeff, 0x00, 0x1e, 0x1a])
/** An API's page of rows, as it is saved whole. */
const PAGE_START = /^\s*\{\s*"(data|requests|logs)"\s*:\s*\[/
const FORMATS = 'Write one JSON object on each line, or one array of them.'

/**
 * Streams the objects of a file, one in memory at a time: JSON Lines, indented objects or arrays.
 * A last line that is still being written goes to `onTorn`, if given.
 * `readJsonLineAt` reads a row again.
 */
export async function* readJsonRows(
  path: string,
  what: string,
  onTorn?: (place: LinePlace) => void,
): AsyncGenerator<{ value: unknown; place: LinePlace }> {
  const file = await open(path).catch(unreadable(path, what))
  try {
    yield* scan(file, path, onTorn)
  } catch (error) {
    unreadable(path, what)(error)
  } finally {
    await file.close()
  }
}

async function* scan(file: FileHandle, path: string, onTorn?: (place: LinePlace) => void) {
  const buffer = Buffer.allocUnsafeSlow(CHUNK_BYTES)
  const read = async (position: number): Promise<Buffer> =>
    buffer.subarray(0, (await file.read(buffer, 0, CHUNK_BYTES, position)).bytesRead)
  const refuse = (line: number, problem: string): never => {
    throw new UsageError(`${describeLine({ path, line })}: ${problem}`)
  }
  let chunk = await read(0)
  if (chunk[0] === 0x1f && chunk[1] === 0x8b) refuse(1, 'it is compressed. Run gunzip on it first.')
  const encoding = sniffEncoding(chunk)
  const width = encoding === 'utf-8' ? 1 : 2
  const isPage = PAGE_START.test(new TextDecoder(encoding).decode(chunk.subarray(0, 256)))

  let row: LinePlace | undefined
  let pieces: Buffer[] = []
  let [line, position, depth, lists, previous, skip] = [1, 0, 0, 0, 0, 0]
  let inString = false
  for (; chunk.length > 0; chunk = await read(position)) {
    const units = unitsOf(chunk, encoding)
    let [at, start] = [skip, 0]
    for (; at < units.length; at++) {
      let unit = units[at] as number
      if (inString) {
        while (unit !== QUOTE && unit !== BACKSLASH && ++at < units.length) {
          unit = units[at] as number
        }
        if (at === units.length) break
        if (unit === BACKSLASH) at++
        else inString = false
        continue
      }
      const endsLine = unit === CR || (unit === LF && previous !== CR)
      previous = unit
      if (endsLine) line++
      if (unit === CR || unit === LF) continue
      if (row) {
        if (unit === QUOTE) inString = true
        else if (unit === OPEN) depth++
        else if (unit === CLOSE && --depth === 0) {
          const content = Buffer.concat([...pieces, chunk.subarray(start, (at + 1) * width)])
          row.bytes = content.length
          yield { value: parseLine(content, row), place: row }
          row = undefined
          pieces = []
        }
      } else if (unit === OPEN_LIST) lists++
      else if (isPage && lists === 0) continue
      else if (unit === CLOSE_LIST && lists > 0) {
        if (--lists === 0 && isPage) return
      } else if (unit === OPEN) {
        start = at * width
        depth = 1
        row = { path, line, offset: position + start, bytes: 0, encoding }
      } else if (!BETWEEN_ROWS.has(unit)) refuse(line, `it is not a JSON object. ${FORMATS}`)
    }
    skip = at - units.length
    position += chunk.length
    if (!row) continue
    pieces.push(Buffer.from(chunk.subarray(start)))
    if (position - row.offset > MAX_LINE_BYTES) {
      refuse(row.line, `the row does not end within ${MAX_LINE_BYTES / 2 ** 20} MB. ${FORMATS}`)
    }
  }
  if (row) {
    const isLastLine = !/[\r\n]/.test(new TextDecoder(encoding).decode(Buffer.concat(pieces)))
    if (onTorn && isLastLine && lists === 0) return onTorn(row)
    refuse(row.line, 'it is not JSON: the row that starts here never ends. Mend or remove it.')
  }
  if (lists > 0) refuse(line, 'the array never ends, so the file is incomplete. Save it again.')
}

/** Scanning goes by code units, not by decoded text, so that each row's offset is known. */
function unitsOf(chunk: Buffer, encoding: LinePlace['encoding']): Uint8Array | Uint16Array {
  if (encoding === 'utf-8') return chunk
  const units = new Uint16Array(chunk.length >> 1)
  const bytes = Buffer.from(units.buffer)
  chunk.copy(bytes)
  if (encoding === 'utf-16be') bytes.swap16()
  return units
}
