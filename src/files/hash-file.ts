import { createHash } from 'node:crypto'
import { open } from 'node:fs/promises'
import { unreadable } from './unreadable.ts'

const CHUNK_BYTES = 1024 * 1024

/** The SHA-256 of a file's bytes, in hexadecimal. */
export async function hashFile(path: string, what: string): Promise<string> {
  const hash = createHash('sha256')
  const file = await open(path).catch(unreadable(path, what))
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES)
    for (;;) {
      const { bytesRead } = await file.read(buffer).catch(unreadable(path, what))
      if (bytesRead === 0) return hash.digest('hex')
      hash.update(buffer.subarray(0, bytesRead))
    }
  } finally {
    await file.close()
  }
}
