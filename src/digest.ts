import { hash } from 'node:crypto'

/** A short, stable fingerprint of a JSON value. */
export function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 12)
}
