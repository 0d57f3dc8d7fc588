import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import { unreadable } from './unreadable.ts'

/** The SHA-256 of a file's bytes, in hexadecimal. */
export async function hashFile(path: string, what: string): Promise<string> {
  const hash = createHash('sha256')
  await pipeline(createReadStream(path), hash).catch(unreadable(path, what))
  return hash.digest('hex')
}
