import type { ColumnMetaData, PageHeader } from 'hyparquet'
import { parquetHeader } from 'hyparquet/src/column.js'
import { decompressPage } from 'hyparquet/src/datapage.js'
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js'
import { compressors } from 'hyparquet-compressors'
import { indexSnappy, type ReadAt } from './snappy-index.ts'

/** Reads one value when asked. It is `null` where the row has none. */
export type ReadCell = () => Buffer | null

const HEADER_BYTES = 64 * 1024
const DICTIONARY = /DICTIONARY$/

/** Pages of a codec with no random access are decoded whole, and only the latest is kept. */
let latest: { source: ReadAt; bytes: Uint8Array } | undefined

/**
 * Finds each value of an unrepeated byte-array column in one row group, and keeps none of them.
 * hyparquet decodes a row group at once, and a whole file is often one group.
 */
export function* locateCells(
  file: ReadAt,
  column: ColumnMetaData,
  maxDefinition: number,
): Generator<ReadCell> {
  let position = Number(column.dictionary_page_offset || column.data_page_offset)
  const end = position + Number(column.total_compressed_size)
  let dictionary: ReadCell[] = []

  while (position < end) {
    const { header, bytes } = readHeader(file, position, end)
    const page = part(file, position + bytes, header.compressed_page_size)
    position += bytes + header.compressed_page_size
    if (header.dictionary_page_header) {
      const values = decoded(page, header, column)
      dictionary = plainCells(values, header.dictionary_page_header.num_values)
      continue
    }
    const data = header.data_page_header ?? header.data_page_header_v2
    if (!data) continue
    const { levels, values, valueBytes } = splitPage(page, header, column, maxDefinition > 0)
    const present = readHybrid(levels, 32 - Math.clz32(maxDefinition), data.num_values).map(
      (level) => level === maxDefinition,
    )
    const count = present.filter(Boolean).length
    let cells: (ReadCell | undefined)[]
    if (DICTIONARY.test(data.encoding)) {
      const indexes = values(0, valueBytes)
      cells = readHybrid(indexes.subarray(1), indexes[0] ?? 0, count).map((at) => dictionary[at])
    } else if (data.encoding === 'PLAIN') cells = plainCells(values, count)
    else throw new Error(`its ${data.encoding} encoding is not supported`)
    let next = 0
    for (const isPresent of present) yield (isPresent && cells[next++]) || (() => null)
  }
}

/** A header may hold the page's least and greatest value, so its size has no bound. */
function readHeader(file: ReadAt, at: number, end: number): { header: PageHeader; bytes: number } {
  for (let size = HEADER_BYTES; ; size *= 16) {
    const reader = readerOf(file(at, Math.min(size, end - at)))
    try {
      const header = parquetHeader(reader)
      if (reader.offset < size) return { header, bytes: reader.offset }
    } catch (error) {
      if (at + size >= end) throw error
    }
  }
}

/** The first page format compresses its levels with the values, and the second does not. */
function splitPage(
  page: ReadAt,
  header: PageHeader,
  column: ColumnMetaData,
  hasLevels: boolean,
): { levels: Buffer; values: ReadAt; valueBytes: number } {
  const second = header.data_page_header_v2
  if (second) {
    const skip = second.definition_levels_byte_length
    const valueBytes = header.uncompressed_page_size - skip
    const rest = part(page, skip, header.compressed_page_size - skip)
    const sizes = {
      compressed_page_size: header.compressed_page_size - skip,
      uncompressed_page_size: valueBytes,
    }
    const values = second.is_compressed === false ? rest : decoded(rest, sizes, column)
    return { levels: page(0, skip), values, valueBytes }
  }
  const whole = decoded(page, header, column)
  const skip = hasLevels ? 4 + whole(0, 4).readUInt32LE() : 0
  const valueBytes = header.uncompressed_page_size - skip
  return { levels: whole(0, skip).subarray(4), values: part(whole, skip, valueBytes), valueBytes }
}

function decoded(
  source: ReadAt,
  sizes: Pick<PageHeader, 'compressed_page_size' | 'uncompressed_page_size'>,
  { codec }: ColumnMetaData,
): ReadAt {
  const { compressed_page_size: compressed, uncompressed_page_size: size } = sizes
  if (codec === 'UNCOMPRESSED') return source
  if (codec === 'SNAPPY') return indexSnappy(source, compressed)
  return (offset, length) => {
    if (latest?.source !== source) {
      latest = { source, bytes: decompressPage(source(0, compressed), size, codec, compressors) }
    }
    return Buffer.from(latest.bytes.subarray(offset, offset + length))
  }
}

function plainCells(values: ReadAt, count: number): ReadCell[] {
  let offset = 0
  return Array.from({ length: count }, () => {
    const length = values(offset, 4).readUInt32LE()
    const start = offset + 4
    offset = start + length
    return () => values(start, length)
  })
}

function readHybrid(bytes: Buffer, bitWidth: number, count: number): number[] {
  const numbers = new Array<number>(count).fill(0)
  if (bitWidth > 0) readRleBitPackedHybrid(readerOf(bytes), bitWidth, numbers, bytes.length)
  return numbers
}

function part(source: ReadAt, start: number, size: number): ReadAt {
  return (offset, length) => source(start + offset, Math.min(length, size - offset))
}

function readerOf(bytes: Buffer): { view: DataView; offset: number } {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 }
}
