const CLASSES: Record<string, string> = { w: 'A-Za-z0-9_', d: '0-9', s: ' \t\n' }

/**
 * One of the client's patterns as an awk string, so that both look for the same marks. It drops what
 * POSIX lacks, which are word boundaries and bounds. A pattern that ignores case is for lower-case text.
 */
export function posixPattern({ source, ignoreCase }: RegExp): string {
  const pattern = source
    .replace(/\(\?(:|<\w+>)/g, '(')
    .replace(/\\(.)|\[((?:\\.|[^\]])+)\]|\{\d+,\d*\}/gu, (_, escaped?: string, set?: string) => {
      if (set) return bracket(set)
      if (!escaped) return '*'
      if (escaped === 'b') return ''
      return escaped === 'n' ? '\n' : `[${CLASSES[escaped] ?? escaped}]`
    })
  return JSON.stringify(ignoreCase ? pattern.toLowerCase() : pattern)
}

/** awk reads bytes here, so a character of several cannot stand in brackets. */
function bracket(set: string): string {
  const members = set.replace(/\\(.)/g, (_, escaped: string) => CLASSES[escaped] ?? escaped)
  if (Buffer.byteLength(members) === members.length) return `[${members}]`
  return `(${[...members].map((one) => (one === '|' ? '[|]' : one)).join('|')})`
}
