import { digest } from '../digest.ts'

const MIN_BLOCK_LENGTH = 8192
const MESSAGES_PER_BLOCK = 64

export interface BodyPart {
  text: string
  /** Its offset in the body, in bytes. */
  start: number
  end: number
  /** Set when the part is long enough for a file of its own. */
  digest?: string
}

/**
 * Cuts request bodies into parts, so that the filler which long prompts share is written once. A
 * body mostly starts as the one before it did, and that much is not decoded, cut or hashed again.
 */
export function createBodySplitter(): (body: Buffer) => readonly BodyPart[] {
  let last: { body: Buffer; parts: BodyPart[] } = { body: Buffer.alloc(0), parts: [] }
  return (body) => {
    const parts: BodyPart[] = []
    for (const part of last.parts) {
      const { start, end } = part
      if (end > body.length || body.compare(last.body, start, end, start, end) !== 0) break
      parts.push(part)
    }
    // Where a part ends depends on what follows it, so the last equal one is cut again.
    const unsure = parts.pop()
    let start = unsure?.start ?? 0
    for (const text of cut(body.toString('utf8', start))) {
      const end = start + Buffer.byteLength(text)
      const isLong = text.length >= MIN_BLOCK_LENGTH
      if (start === unsure?.start && end === unsure.end) parts.push(unsure)
      else parts.push({ text, start, end, digest: isLong ? digest(text) : undefined })
      start = end
    }
    last = { body, parts }
    return parts
  }
}

/** The cuts depend on the messages and not on their offsets, so equal filler gives equal blocks. */
function cut(body: string): string[] {
  const blocks = ['']
  for (const piece of body.split(/(?=\{"role":|"tools":\[)/)) {
    const cuts = piece.length % MESSAGES_PER_BLOCK === 0 || piece.length >= MIN_BLOCK_LENGTH
    if (piece.length >= MIN_BLOCK_LENGTH) blocks.push(piece)
    else blocks[blocks.length - 1] += piece
    if (cuts) blocks.push('')
  }
  return blocks.filter(Boolean)
}
