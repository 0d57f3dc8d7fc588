import { type Document, visit } from 'yaml'
import { quote } from '../../text/format.ts'

export type Warn = (message: string) => void

/**
 * A warning for each unquoted value that YAML ends at a `#`, as in `close issue #42` or
 * `channel: #general`. A `#` that a space and a word follow is taken to be meant as a comment.
 */
export function findCutText(document: Document, source: string, shown: string): string[] {
  const warnings: string[] = []
  visit(document, {
    Scalar(key, { type, value, range }) {
      const isText = typeof value === 'string' || value === null
      if (key === 'key' || type !== 'PLAIN' || !range || !isText) return
      const [, lost] = /^[ \t]*(#(?:[^\s#]| \d).*)/.exec(source.slice(range[1])) ?? []
      if (!lost) return
      const line = source.slice(0, range[1]).split('\n').length
      warnings.push(
        `${shown}:${line}: YAML takes ${quote(lost.trimEnd(), 60)} for a comment, so it is no part of the value. ` +
          'Put quotes around the whole text, or a space after the # of a comment.',
      )
    },
  })
  return warnings
}
