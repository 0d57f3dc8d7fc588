import { printable } from '../../src/text/printable.ts'

export type CsvValue = string | number | boolean | null | undefined

/** RFC 4180. What is unknown is an empty cell. */
export function csvText(rows: readonly (readonly CsvValue[])[]): string {
  return rows.map((row) => `${row.map(csvCell).join(',')}\r\n`).join('')
}

function csvCell(value: CsvValue): string {
  if (typeof value !== 'string') return String(value ?? '')
  // A spreadsheet runs a cell that starts like a formula, quoted or not, unless an apostrophe leads.
  const text = printable(value).replace(/^(?=\s*[=+\-@＝＋－＠]|\t)/, "'")
  // Some locales split on semicolons and tabs.
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}
