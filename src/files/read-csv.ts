import { parse } from 'csv-parse/sync'
import { messageOf, UsageError } from '../errors.ts'
import { oneLine } from '../text/printable.ts'
import { readText } from './read-text.ts'

export interface CsvRow {
  cells: string[]
  /** Where the row starts, from 1. */
  line: number
}

const DELIMITERS = [',', ';', '\t', '|']
const SNIFFED_ROWS = 20

/** The rows of a CSV file that hold anything, with whichever delimiter it was saved. */
export function readCsv(path: string, what: string): CsvRow[] {
  const text = readText(path, what)
  const split = (delimiter: string, strictly: boolean): CsvRow[] => {
    const rows: CsvRow[] = []
    let line = 1
    parse(text, {
      delimiter,
      relax_column_count: true,
      relax_quotes: !strictly,
      to: strictly ? SNIFFED_ROWS : -1,
      on_record(cells, { lines }) {
        if (cells.some((cell) => cell.trim())) rows.push({ cells, line })
        line = lines + 1
        return cells
      },
    })
    return rows
  }
  // Prose holds commas too, but only the delimiter gives row after row the same width.
  const evenRows = (delimiter: string): number => {
    try {
      const widths = split(delimiter, true).map(({ cells }) => cells.length)
      const alike = (width: number): number => widths.filter((other) => other === width).length
      return Math.max(0, ...widths.map((width) => (width > 1 ? alike(width) : 0)))
    } catch {
      return 0
    }
  }
  const [delimiter = ','] = DELIMITERS.toSorted((a, b) => evenRows(b) - evenRows(a))
  try {
    return split(delimiter, false)
  } catch (error) {
    throw new UsageError(`${path} is not CSV: ${oneLine(messageOf(error))}. Save it again as CSV.`)
  }
}
