import { readFileSync } from 'node:fs'
import { UsageError } from '../errors.ts'
import { unreadable } from './unreadable.ts'

/** Tells the encoding from a file's first bytes. UTF-16 without a mark shows by its zero bytes. */
export function sniffEncoding(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  const [first, second] = bytes
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le'
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be'
  return 'utf-8'
}

/**
 * Reads a file that a person saved: UTF-8 or UTF-16, with or without a byte order mark, with any
 * line ending. `what` names the file in errors, such as "the baseline".
 */
export function readText(path: string, what: string): string {
  let bytes: Buffer
  try {
    bytes = readFileSync(path)
  } catch (error) {
    return unreadable(path, what)(error)
  }
  try {
    const decoder = new TextDecoder(sniffEncoding(bytes), { fatal: true })
    return decoder.decode(bytes).replace(/\r\n?/g, '\n')
  } catch {
    throw new UsageError(`Cannot read ${what} ${path}: it is not UTF-8 text. Save it as UTF-8.`)
  }
}
