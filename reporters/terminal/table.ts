import widthOf from 'fast-string-width'

/** Lays rows out in columns. The first `left` columns align left, and the rest right. */
export function renderTable(rows: readonly (readonly string[])[], left = 1): string {
  const widths: number[] = []
  for (const row of rows) {
    for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, widthOf(cell))
  }
  const pad = (cell: string, at: number): string => {
    const space = ' '.repeat((widths[at] ?? 0) - widthOf(cell))
    return at < left ? cell + space : space + cell
  }
  return rows.map((row) => row.map(pad).join('  ').trimEnd()).join('\n')
}
