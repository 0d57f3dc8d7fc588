import { createReadStream, readFileSync } from 'node:fs'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { UsageError } from '../errors.ts'
import { readBytes } from './read-bytes.ts'
import { unreadable } from './unreadable.ts'

const CHUNK_BYTES = 1024 * 1024

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be'

const encodingOf = (bytes: Uint8Array): Encoding => getBOMEncoding(bytes) ?? 'utf-8'

export const encodingOfFile = (path: string): Encoding => encodingOf(readBytes(path, 0, 3))

export const bytesOf = (text: string, encoding: Encoding): number =>
  Buffer.byteLength(text, encoding === 'utf-8' ? 'utf8' : 'utf16le')

/** `where` names the bytes in the error. The decoder drops a byte order mark. */
export function decode(bytes: Uint8Array, where: string, encoding = encodingOf(bytes)): string {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes)
    // Zero bytes are valid UTF-8, but no text starts with one.
    if (!text.slice(0, 2).includes('\0')) return text
  } catch {}
  throw new UsageError(`${where}: it is not UTF-8 text. Save it as UTF-8.`)
}

/**
 * Reads a file that a person saved: UTF-8, or UTF-16 with a byte order mark, with any line ending.
 * `what` names the file in errors, such as "the baseline".
 */
export function readText(path: string, what: string): string {
  try {
    return decode(readFileSync(path), `Cannot read ${what} ${path}`).replace(/\r\n?/g, '\n')
  } catch (error) {
    return unreadable(path, what)(error)
  }
}

/** Streams a file's text from a byte on. The byte order mark stays, so that offsets add up. */
export async function* streamText(
  path: string,
  encoding: Encoding,
  start = 0,
): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { ignoreBOM: true })
  for await (const bytes of createReadStream(path, { start, highWaterMark: CHUNK_BYTES })) {
    yield decoder.decode(bytes, { stream: true })
  }
}
