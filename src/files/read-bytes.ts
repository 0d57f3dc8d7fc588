import { closeSync, openSync, readSync } from 'node:fs'

/** Reads part of a file, and gives fewer bytes where the file ends sooner. */
export function readBytes(path: string, offset: number, length: number): Buffer {
  const descriptor = openSync(path, 'r')
  try {
    const bytes = Buffer.allocUnsafeSlow(length)
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset))
  } finally {
    closeSync(descriptor)
  }
}
