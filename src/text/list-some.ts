import { formatCount } from './format.ts'

/** The first few, and how many more there are. */
export function listSome(ids: readonly string[], most = 3): string {
  const more = ids.length > most ? ` and ${formatCount(ids.length - most)} more` : ''
  return ids.slice(0, most).join(', ') + more
}
