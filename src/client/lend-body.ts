import type { Bytes } from './serialize.ts'

const ROOM_TO_GROW = 1.25

/** A buffer that no request is using, and the part that it starts with. */
let spare: { room: Buffer; start: Buffer } | undefined

/**
 * A body in one piece, since a server that refuses it by its size may hang up before a second
 * write. Call `giveBack` only once its socket is closed: the next body is written over its end.
 */
export function lendBody({ parts: [start, end], length }: Bytes): {
  bytes: Buffer
  giveBack(): void
} {
  if (!end) return { bytes: start, giveBack() {} }
  const used = spare && spare.room.length >= length ? spare : undefined
  spare = undefined
  const room = used?.room ?? Buffer.allocUnsafe(Math.ceil(length * ROOM_TO_GROW))
  if (used?.start !== start) start.copy(room)
  end.copy(room, start.length)
  return {
    bytes: room.subarray(0, length),
    giveBack() {
      spare = { room, start }
    },
  }
}
