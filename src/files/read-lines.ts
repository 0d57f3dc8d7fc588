import { UsageError } from '../errors.ts'
import { readBytes } from './read-bytes.ts'
import { bytesOf, decode, type Encoding, encodingOfFile, streamText } from './read-text.ts'

/** A prompt of a million tokens takes about 5 MB. A longer line is a file in another format. */
export const MAX_LINE_BYTES = 64 * 1024 * 1024

/** Where a row lies: enough to name it in a message and to read it again. */
export interface LinePlace {
  path: string
  /** From 1, as an editor counts. */
  line: number
  offset: number
  bytes: number
  encoding: Encoding
}

/** `file:line`, which editors and terminals open at that line. */
export function describeLine({ path, line }: Pick<LinePlace, 'path' | 'line'>): string {
  return `${path}:${line}`
}

export function readTextAt(place: LinePlace): string {
  const { path, offset, bytes, encoding } = place
  return decode(readBytes(path, offset, bytes), describeLine(place), encoding)
}

/**
 * Streams a file's lines. One of over `longest` characters ends the stream, and comes with no text.
 * Node's `readline` has no such limit, and also breaks at U+2028, which JSON strings may hold.
 */
export async function* readLines(
  path: string,
  longest = MAX_LINE_BYTES,
): AsyncGenerator<{ text?: string; place: LinePlace }> {
  const encoding = encodingOfFile(path)
  let [line, offset] = [1, 0]
  function* endingAtCr(whole: string): Generator<{ text: string; place: LinePlace }> {
    const texts = whole.split('\r')
    for (const [at, text] of texts.entries()) {
      const bytes = bytesOf(text, encoding)
      const isAfterCrLf = at > 0 && at === texts.length - 1 && text === ''
      if (!isAfterCrLf) yield { text, place: { path, line: line++, offset, bytes, encoding } }
      offset += bytes + bytesOf('\n', encoding)
    }
  }
  let rest = ''
  for await (const chunk of streamText(path, encoding)) {
    const [first, ...others] = chunk.split('\n')
    const lines = [rest + first, ...others]
    rest = lines.pop() ?? ''
    for (const whole of lines) yield* endingAtCr(whole)
    if (rest.length > longest) return yield { place: { path, line, offset, bytes: 0, encoding } }
  }
  yield* endingAtCr(rest)
}

/** `fix` says how the file should look. */
export function refuseLongLine(place: LinePlace, fix: string): never {
  throw new UsageError(
    `${describeLine(place)}: the line is longer than ${MAX_LINE_BYTES / 2 ** 20} MB. ${fix}`,
  )
}
