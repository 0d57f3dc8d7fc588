import { snappyUncompress } from 'hyparquet/src/snappy.js'

/** Reads `length` bytes at `offset`, or fewer at the end. */
export type ReadAt = (offset: number, length: number) => Buffer

/** Snappy's compressors start afresh after this much input. */
const BLOCK_BYTES = 65_536
const CHUNK_BYTES = 1024 * 1024
const LONGEST_TAG = 5

/** A place from which the stream decodes without what came before. */
interface Cut {
  input: number
  output: number
}

/**
 * Gives random access to a Snappy stream without decoding it whole. Arrow puts up to 1,024 rows in
 * one Parquet page whatever their size, so a page of long prompts can take gigabytes.
 */
export function indexSnappy(readCompressed: ReadAt, compressedBytes: number): ReadAt {
  const cuts = findCuts(readCompressed, compressedBytes)
  return (offset, length) => {
    const from = cuts.findLast(({ output }) => output <= offset)
    const to = cuts.find(({ output }) => output >= offset + length)
    if (!from || !to) throw new Error('a value lies outside its page')
    const output = Buffer.allocUnsafe(to.output - from.output)
    // The decoder skips a leading length, for which one zero byte stands in.
    const input = Buffer.concat([Buffer.of(0), readCompressed(from.input, to.input - from.input)])
    snappyUncompress(input, output)
    return output.subarray(offset - from.output, offset - from.output + length)
  }
}

/** Walks the tags without copying anything. The last cut is the stream's end. */
function findCuts(read: ReadAt, end: number): Cut[] {
  let chunk = read(0, CHUNK_BYTES)
  let chunkStart = 0
  let input = chunk.findIndex((byte) => byte < 0x80) + 1
  let output = 0
  let last: Cut = { input, output }
  const cuts = [last]

  while (input < end) {
    if (input + LONGEST_TAG > chunkStart + CHUNK_BYTES) {
      chunk = read(input, CHUNK_BYTES)
      chunkStart = input
    }
    if (output % BLOCK_BYTES === 0 && output > last.output) {
      last = { input, output }
      cuts.push(last)
    }
    const at = input - chunkStart
    const tag = chunk[at] ?? 0
    const kind = tag & 3
    const size = tag >> 2
    if (kind === 0) {
      const extra = Math.max(0, size - 59)
      const literal = 1 + (extra > 0 ? chunk.readUIntLE(at + 1, extra) : size)
      input += 1 + extra + literal
      output += literal
      continue
    }
    const extra = kind === 3 ? 4 : kind
    const distance = chunk.readUIntLE(at + 1, extra) + (kind === 1 ? (tag >> 5) << 8 : 0)
    // The format lets a copy reach across a block's start, which is then no cut.
    while (output - distance < last.output && cuts.length > 1) {
      cuts.pop()
      last = cuts.at(-1) ?? last
    }
    input += 1 + extra
    output += kind === 1 ? 4 + (size & 7) : size + 1
  }
  return [...cuts, { input: end, output }]
}
