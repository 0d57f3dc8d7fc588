import { createHash } from 'node:crypto'

/** A short, stable fingerprint of a JSON value. */
export function digest(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12)
}
