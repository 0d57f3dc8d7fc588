import {
  asyncBufferFromFile,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
} from 'hyparquet'
import { getMaxDefinitionLevel, getSchemaPath } from 'hyparquet/src/schema.js'
import { compressors } from 'hyparquet-compressors'
import { isUsageError, messageOf, UsageError } from '../../errors.ts'
import { oneLine } from '../../text/printable.ts'
import { readBytes } from '../read-bytes.ts'
import { locateCells, type ReadCell } from './bulk-column.ts'

export interface ParquetColumns {
  /** The path of the one column that holds nearly all the bytes, such as `['image', 'bytes']`. */
  bulk: [string, ...string[]]
  /** Small columns. One that the file lacks is left out of its rows. */
  others: string[]
}

/**
 * Streams a Parquet file's rows. Calling one reads it, now or later, with the bulk value as a
 * `Buffer` under the first name of its path.
 */
export async function* readParquet(
  path: string,
  { bulk, others }: ParquetColumns,
): AsyncGenerator<() => Record<string, unknown>> {
  const rowOf = (small: Record<string, unknown> | undefined, cell: ReadCell) => () => {
    try {
      return { ...small, [bulk[0]]: cell() }
    } catch (error) {
      throw explain(path, error)
    }
  }

  try {
    const file = await asyncBufferFromFile(path)
    const metadata = await parquetMetadataAsync(file)
    const names = parquetSchema(metadata).children.map(({ element }) => element.name)
    const columns = others.filter((name) => names.includes(name))
    let rowStart = 0
    for (const group of metadata.row_groups) {
      const column = group.columns
        .map((chunk) => chunk.meta_data)
        .find((data) => data?.path_in_schema.join('.') === bulk.join('.'))
      if (column?.type !== 'BYTE_ARRAY' || columns.length === 0) {
        throw new UsageError(
          `${path} has the columns ${oneLine(names.join(', '))}. Give a file with ${[bulk.join('.'), ...others].join(', ')}.`,
        )
      }
      const rowEnd = rowStart + Number(group.num_rows)
      const range = { rowStart, rowEnd }
      const small = await parquetReadObjects({ file, metadata, compressors, columns, ...range })
      const maxDefinition = getMaxDefinitionLevel(getSchemaPath(metadata.schema, bulk))
      const cells = locateCells((at, size) => readBytes(path, at, size), column, maxDefinition)
      let index = 0
      for (const cell of cells) yield rowOf(small[index++], cell)
      if (index !== small.length) throw new Error('its columns differ in length')
      rowStart = rowEnd
    }
  } catch (error) {
    throw explain(path, error)
  }
}

/** All the rows of a small Parquet file, as plain JSON. */
export async function readWholeParquet(path: string): Promise<unknown[]> {
  try {
    const rows = await parquetReadObjects({ file: await asyncBufferFromFile(path), compressors })
    const plain = (_: string, value: unknown): unknown =>
      typeof value === 'bigint' ? Number(value) : value
    return JSON.parse(JSON.stringify(rows, plain))
  } catch (error) {
    throw explain(path, error)
  }
}

function explain(path: string, error: unknown): UsageError {
  if (isUsageError(error)) return error
  return new UsageError(
    `Cannot read the Parquet file ${path}: ${oneLine(messageOf(error))}. Download it again, or convert it to JSON Lines.`,
  )
}
