import { basename, dirname, extname } from 'node:path'
import { UsageError } from '../../src/errors.ts'
import { readCsv } from '../../src/files/read-csv.ts'
import { readLines, refuseLongLine } from '../../src/files/read-lines.ts'
import { readText } from '../../src/files/read-text.ts'
import { isRecord, tryParseJson } from '../../src/json.ts'
import { isParquet, listFiles, type Row, readRows } from './rows.ts'

const WHAT = 'the dataset'

/** The names that the published files give their first column. */
const HEADINGS = ['question', 'prompt', 'input', 'problem']

type PlacedRows = [value: unknown, where: string][]

/**
 * The rows of small published files: JSON Lines, a JSON array, CSV or Parquet. Keys are in lower case.
 * `columns` names those of a CSV file that has no header.
 */
export async function* readTableRows(
  paths: readonly string[],
  columns: readonly string[],
): AsyncGenerator<{ value: unknown; row: Row }> {
  for (const given of paths) {
    const files = await listFiles([given], ['jsonl', 'csv', 'tsv', 'parquet'])
    for (const path of testSplit([...files], given)) {
      for (const [raw, where] of await readTable(path, columns)) {
        const value = isRecord(raw) ? withPlainKeys(raw) : raw
        yield { value, row: { path, where, read: () => value } }
      }
    }
  }
}

/** A download holds every split, and some hold the same rows again under another configuration. */
function testSplit(files: string[], folder: string): string[] {
  const prefer = (all: string[], test: (file: string) => boolean): string[] =>
    all.some(test) ? all.filter(test) : all
  const tests = prefer(files, (file) => /(^|[^a-z])test([^a-z]|$)/i.test(file.slice(folder.length)))
  return prefer(tests, (file) => ['all', 'main'].includes(basename(dirname(file))))
}

async function readTable(path: string, columns: readonly string[]): Promise<PlacedRows> {
  const numbered = (rows: unknown[]): PlacedRows =>
    rows.map((row, at) => [row, `${path}, row ${at + 1}`])
  if (isParquet(path)) {
    const { readWholeParquet } = await import('../../src/files/parquet/read-parquet.ts')
    return numbered(await readWholeParquet(path))
  }
  for await (const { text, place } of readLines(path)) {
    if (text === undefined) refuseLongLine(place, 'Write each row on a line of its own.')
  }
  const text = readText(path, WHAT).trimStart()
  const array = text.startsWith('[') ? tryParseJson(text) : undefined
  if (Array.isArray(array)) return numbered(array)
  if (/^\.[ct]sv$/i.test(extname(path)) || !/^([[{]|$)/.test(text))
    return readCsvTable(path, columns)
  const table: PlacedRows = []
  for await (const { value, row } of readRows([path])) table.push([value, row.where])
  return table
}

function readCsvTable(path: string, columns: readonly string[]): PlacedRows {
  const rows = readCsv(path, WHAT)
  const isHeading = (cell: string): boolean => HEADINGS.includes(plainKey(cell))
  const at = rows.slice(0, 10).findIndex(({ cells }) => cells.some(isHeading))
  const names = rows[at]?.cells ?? columns
  if (at < 0 && (rows[0]?.cells.length ?? Number.POSITIVE_INFINITY) < columns.length) {
    throw new UsageError(
      `${path} is not JSON Lines, Parquet, or CSV with the columns ${columns.join(', ')}. Check --dataset.`,
    )
  }
  return rows
    .slice(at + 1)
    .filter(({ cells }) => cells.join() !== names.join())
    .map(({ cells, line }) => {
      if (cells.slice(names.length).some((cell) => cell.trim())) {
        throw new UsageError(
          `${path}:${line}: the row has more cells than the ${names.length} columns. Put quotes around a cell that holds the delimiter.`,
        )
      }
      return [Object.fromEntries(names.map((name, i) => [name, cells[i]])), `${path}:${line}`]
    })
}

const plainKey = (name: string): string => name.trim().toLowerCase().replace(/\s+/g, '_')

function withPlainKeys(row: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [plainKey(name), value]))
}
