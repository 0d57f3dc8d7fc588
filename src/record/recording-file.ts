import { appendFileSync, closeSync, fstatSync, ftruncateSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import { messageOf, UsageError } from '../errors.ts'
import { readBytes } from '../files/read-bytes.ts'
import { MAX_LINE_BYTES } from '../files/read-lines.ts'
import { tryParseJson } from '../json.ts'
import { stringifyAsWritten } from '../json-as-written.ts'

const ROW_START = '{"time":'

/** Opens the file anew each time, so that it may be moved away while the proxy runs. */
function withFile(path: string, use: (descriptor: number, size: number) => void): void {
  const descriptor = openSync(path, 'a', 0o600)
  try {
    use(descriptor, fstatSync(descriptor).size)
  } finally {
    closeSync(descriptor)
  }
}

/** Makes the file, or readies an earlier recording for more rows. */
export function prepareRecording(path: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    withFile(path, (descriptor, size) => {
      if (size === 0) return
      if (!/^\s*(\{"|\{?$)/.test(readBytes(path, 0, 64).toString())) {
        throw new Error('it holds something other than JSON Lines in UTF-8')
      }
      if (readBytes(path, size - 1, 1)[0] === 0x0a) return
      const tail = readBytes(
        path,
        Math.max(0, size - MAX_LINE_BYTES),
        Math.min(size, MAX_LINE_BYTES),
      )
      const last = tail.subarray(tail.lastIndexOf(0x0a) + 1)
      const text = last.toString()
      const isTorn = ROW_START.startsWith(text.slice(0, ROW_START.length)) && !tryParseJson(text)
      if (isTorn) ftruncateSync(descriptor, size - last.length)
      else appendFileSync(descriptor, '\n')
    })
  } catch (error) {
    throw new UsageError(
      `Cannot record to ${path}: ${messageOf(error)}. Give another file with -o.`,
    )
  }
}

/** Appends a whole row or nothing, so that a disk which fills up leaves the file readable. */
export function appendRow(path: string, row: { time: string; [field: string]: unknown }): void {
  const line = Buffer.from(`${stringifyAsWritten(row)}\n`)
  if (line.length > MAX_LINE_BYTES) throw new Error(`it is over ${MAX_LINE_BYTES / 2 ** 20} MB`)
  withFile(path, (descriptor, size) => {
    try {
      appendFileSync(descriptor, line)
    } catch (error) {
      if (fstatSync(descriptor).size > size) ftruncateSync(descriptor, size)
      throw error
    }
  })
}
