import { ifUsable, UsageError } from '../errors.ts'
import { isRecord, MAX_JSON_DEPTH } from '../json.ts'
import { loadNow } from '../own-package.ts'
import { type JsonRow, parseJsonAt, refuseDeepJson } from './json-lines.ts'
import { readBytes } from './read-bytes.ts'
import { describeLine, type LinePlace, MAX_LINE_BYTES, readLines } from './read-lines.ts'
import { bytesOf, streamText } from './read-text.ts'
import { unreadable } from './unreadable.ts'

/** A longer line may be a whole array, which is not parsed at once. */
const LONGEST_LINE = 4 * 1024 * 1024
/** An object that only wraps the rows: an API's page, or a HAR file. */
const WRAPPER_START = /^\s*\{\s*("(data|requests|logs)"\s*:\s*\[|"log"\s*:\s*\{)/
/** Commas, the byte order marks of files that were joined, and a crash's zeros. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: files hold them
const BETWEEN_ROWS = /^[,\ufeff\0\x1a\x1e]+$/
const FORMATS = 'Write one JSON object on each line, or one array of them.'

interface Leniency {
  /** Hears of a last line that is still being written, which is then no error. */
  onTorn?(place: LinePlace): void
  /** Is asked whether a line that is not JSON may be passed over. */
  skipsLine?(place: LinePlace): boolean
}

/**
 * Streams the objects of a file, one in memory at a time: JSON Lines, indented objects or arrays.
 * `readJsonLineAt` reads a row again.
 */
export async function* readJsonRows(
  path: string,
  what: string,
  { onTorn, skipsLine }: Leniency = {},
): AsyncGenerator<JsonRow> {
  try {
    if (readBytes(path, 0, 2).toString('hex') === '1f8b') {
      refuse({ path, line: 1 }, 'it is compressed. Run gunzip on it first.')
    }
    // Parsing whole lines is several times as fast, so tokens are read only where that fails.
    for await (const { text, place } of readLines(path, LONGEST_LINE)) {
      if (text?.trim() === '') continue
      const mayBeRow = text && !WRAPPER_START.test(text)
      const value = mayBeRow && ifUsable(() => parseJsonAt(text, place))
      if (isRecord(value)) yield { value, place }
      else if (!text || !skipsLine?.(place)) return yield* scanRows(place, onTorn)
    }
  } catch (error) {
    unreadable(path, what)(error)
  }
}

function refuse(place: Pick<LinePlace, 'path' | 'line'>, problem: string): never {
  throw new UsageError(`${describeLine(place)}: ${problem}`)
}

async function* scanRows(start: LinePlace, onTorn: Leniency['onTorn']): AsyncGenerator<JsonRow> {
  const cursor = { ...start }
  let row: { place: LinePlace; text: string; opening: string } | undefined
  let [depth, lists, wrappers] = [0, 0, 0]
  let key = ''
  for await (const { text, tokens } of readTokens(start)) {
    let passed = 0
    const moveTo = (end: number): void => {
      const part = text.slice(passed, end)
      cursor.offset += bytesOf(part, cursor.encoding)
      cursor.line += part.match(/\r\n?|\n/g)?.length ?? 0
      if (row) row.text += part
      passed = end
    }
    for (const { token, at } of tokens) {
      if (row) {
        if (row.opening.length < 16) row.opening += token
        const opensRows =
          token === '[' &&
          lists === 0 &&
          WRAPPER_START.test(row.opening) &&
          (row.opening.endsWith(`{${key}:[`) ? depth === 1 : depth === 2 && key === '"entries"')
        if (opensRows) [row, wrappers, lists] = [undefined, depth, 1]
        else if (token === '{') depth++
        else if (token === '}' && --depth === 0) {
          moveTo(at + 1)
          const place = { ...row.place, bytes: cursor.offset - row.place.offset }
          yield { value: parseJsonAt(row.text, place), place }
          row = undefined
        } else if (token !== ':') key = token
      } else if (wrappers > 0 && lists === 0)
        wrappers += Number(token === '{') - Number(token === '}')
      else if (token === ']' && lists > 0) lists--
      else if (token === '[') {
        if (++lists > MAX_JSON_DEPTH) refuseDeepJson(cursor)
      } else if (!BETWEEN_ROWS.test(token)) {
        moveTo(at)
        if (token !== '{') refuse(cursor, `it is not a JSON object. ${FORMATS}`)
        depth = 1
        row = { place: { ...cursor }, text: '', opening: token }
      }
    }
    moveTo(text.length)
    if (row && row.text.length > MAX_LINE_BYTES) refuseEndless(row.place)
  }
  if (row && onTorn && lists === 0 && !/[\r\n]/.test(row.text)) return onTorn(row.place)
  if (row)
    refuse(row.place, 'it is not JSON: the row that starts here never ends. Mend or remove it.')
  if (lists > 0) refuse(cursor, 'the array never ends, so the file is incomplete. Save it again.')
}

function refuseEndless(place: LinePlace): never {
  refuse(place, `the row does not end within ${MAX_LINE_BYTES / 2 ** 20} MB. ${FORMATS}`)
}

interface TokenRun {
  text: string
  /** Each is cut short, since only marks and keys are looked at. */
  tokens: { token: string; at: number }[]
}

/** The file from `start` on, in stretches that end between two tokens. */
async function* readTokens(start: LinePlace): AsyncGenerator<TokenRun> {
  const { createScanner } = loadNow<typeof import('jsonc-parser')>('jsonc-parser')
  const scan = (text: string, isLast: boolean): TokenRun => {
    const scanner = createScanner(text, true)
    const tokens: TokenRun['tokens'] = []
    let whole = 0
    for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
      const [at, end] = [scanner.getTokenOffset(), scanner.getPosition()]
      if (end >= text.length && !isLast) break
      tokens.push({ token: text.slice(at, Math.min(end, at + 12)), at })
      whole = end
    }
    return { text: isLast ? text : text.slice(0, whole), tokens }
  }
  let [rest, carried] = ['', 0]
  for await (const chunk of streamText(start.path, start.encoding, start.offset)) {
    rest += chunk
    if (rest.length > MAX_LINE_BYTES) refuseEndless(start)
    // A long string is scanned again from its start, so each try waits for much more of it.
    if (rest.length < 4 * carried) continue
    const stretch = scan(rest, false)
    rest = rest.slice(stretch.text.length)
    carried = rest.length
    yield stretch
  }
  yield scan(rest, true)
}
