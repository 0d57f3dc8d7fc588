import { hash } from 'node:crypto'

const MIN_BLOCK_BYTES = 8192
/** A block that is long enough ends at about one message in this many. */
const CUT_PERIOD = 16
const PIECE_START = /\{"role":|"tools":\[/g

/** A body's end mostly holds the case's own question, so no other body would share its file. */
const MIN_LAST_BLOCK_BYTES = 32 * 1024

export interface BodyPart {
  text: string
  /** Set when the part is long enough for a file of its own. */
  digest?: string
}

/** Cuts a request body into parts, so that the filler which long prompts share is written once. */
export function splitBody(body: string): BodyPart[] {
  return cutsOf(body).map((end, at, cuts) => {
    const text = body.slice(cuts[at - 1] ?? 0, end)
    const isLong = text.length >= (end === body.length ? MIN_LAST_BLOCK_BYTES : MIN_BLOCK_BYTES)
    return { text, digest: isLong ? hash('sha256', text).slice(0, 12) : undefined }
  })
}

/** The cuts depend on the messages and not on their offsets, so equal filler gives equal blocks. */
function cutsOf(text: string): number[] {
  const ends = Array.from(text.matchAll(PIECE_START), ({ index }) => index)
  const cuts = [0]
  for (const [at, end] of ends.entries()) {
    const length = end - (ends[at - 1] ?? 0)
    const isLongEnough = end - (cuts.at(-1) ?? 0) >= MIN_BLOCK_BYTES
    // Tools, a document or an image may come again after any other messages.
    const isBesideLong = Math.max(length, (ends[at + 1] ?? text.length) - end) >= MIN_BLOCK_BYTES
    if (end > 0 && (isBesideLong || (isLongEnough && length % CUT_PERIOD === 0))) cuts.push(end)
  }
  return [...cuts.slice(1), text.length]
}
