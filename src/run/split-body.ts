import { hash } from 'node:crypto'

const MIN_BLOCK_BYTES = 8192
/** A block that is long enough ends at about one message in this many. */
const CUT_PERIOD = 16
const PIECE_START = /\{"role":|"tools":\[/g

export interface BodyPart {
  /** Its offset in the body, in bytes. */
  start: number
  end: number
  /** Set when the part is long enough for a file of its own. */
  digest?: string
}

/**
 * Cuts request bodies into parts, so that the filler which long prompts share is written once. A
 * body mostly starts as the one before it did, and that much is not cut or hashed again.
 */
export function createBodySplitter(minLastBytes: number): (body: Buffer) => readonly BodyPart[] {
  let last: { body: Buffer; parts: BodyPart[] } = { body: Buffer.alloc(0), parts: [] }
  return (body) => {
    if (body === last.body) return last.parts
    const parts: BodyPart[] = []
    for (const part of last.parts) {
      const { start, end } = part
      if (end > body.length || body.compare(last.body, start, end, start, end) !== 0) break
      parts.push(part)
    }
    // Where a part ends depends on what follows it, so the last equal one is cut again.
    const unsure = parts.pop()
    let start = unsure?.start ?? 0
    for (const end of cutsAfter(start, body)) {
      const isKnown = start === unsure?.start && end === unsure.end
      const isLong = end - start >= (end === body.length ? minLastBytes : MIN_BLOCK_BYTES)
      const digest = (): string => hash('sha256', body.subarray(start, end)).slice(0, 12)
      parts.push(isKnown ? unsure : { start, end, digest: isLong ? digest() : undefined })
      start = end
    }
    last = { body, parts }
    return parts
  }
}

/** The cuts depend on the messages and not on their offsets, so equal filler gives equal blocks. */
function cutsAfter(offset: number, body: Buffer): number[] {
  // As Latin-1, each byte is one character.
  const text = body.toString('latin1', offset)
  const ends = Array.from(text.matchAll(PIECE_START), ({ index }) => index)
  const cuts = [0]
  for (const [at, end] of ends.entries()) {
    const length = end - (ends[at - 1] ?? 0)
    const isLongEnough = end - (cuts.at(-1) ?? 0) >= MIN_BLOCK_BYTES
    // Tools, a document or an image may come again after any other messages.
    const isBesideLong = Math.max(length, (ends[at + 1] ?? text.length) - end) >= MIN_BLOCK_BYTES
    if (end > 0 && (isBesideLong || (isLongEnough && length % CUT_PERIOD === 0))) cuts.push(end)
  }
  return [...cuts.slice(1), text.length].map((cut) => offset + cut)
}
