/** Messages are serialised in runs of this many. */
const RUN_LENGTH = 128

const runs = new WeakMap<object, { messages: readonly unknown[]; bytes: Buffer }>()

/**
 * A request body as JSON bytes. A sweep sends the same megabyte of filler hundreds of times, so a
 * run of message objects that has been seen before is not serialised again. They must not change.
 */
export function serializeBody(fields: object): Buffer {
  const { messages } = fields as { messages?: unknown }
  if (!Array.isArray(messages) || messages.length < RUN_LENGTH) {
    return Buffer.from(JSON.stringify(fields))
  }
  const pieces: Buffer[] = []
  for (let start = 0; start < messages.length; start += RUN_LENGTH) {
    pieces.push(Buffer.from(start === 0 ? '{"messages":[' : ','))
    pieces.push(bytesOf(messages.slice(start, start + RUN_LENGTH)))
  }
  const rest = JSON.stringify({ ...fields, messages: undefined }).slice(1)
  return Buffer.concat([...pieces, Buffer.from(rest === '}' ? ']}' : `],${rest}`)])
}

function bytesOf(messages: unknown[]): Buffer {
  const key: object = Object(messages[0])
  const known = runs.get(key)
  const isSame = known?.messages.length === messages.length
  if (isSame && known.messages.every((message, at) => message === messages[at])) return known.bytes
  const bytes = Buffer.from(JSON.stringify(messages).slice(1, -1))
  runs.set(key, { messages, bytes })
  return bytes
}
