import { convertInRuns } from './convert-in-runs.ts'

/** Below this many messages, there is nothing to gain from remembering them. */
const MIN_MESSAGES = 128

/** Each run begins with its comma. */
const serializeMessages = convertInRuns((run) =>
  Buffer.from(`,${JSON.stringify(run).slice(1, -1)}`),
)

/** A request body as JSON bytes. Message objects that have been seen before must not have changed. */
export function serializeBody(fields: object): Buffer {
  const { messages } = fields as { messages?: unknown }
  if (!Array.isArray(messages) || messages.length < MIN_MESSAGES) {
    return Buffer.from(JSON.stringify(fields))
  }
  const [first = Buffer.alloc(0), ...others] = serializeMessages(messages)
  const rest = JSON.stringify({ ...fields, messages: undefined }).slice(1)
  const end = Buffer.from(rest === '}' ? ']}' : `],${rest}`)
  return Buffer.concat([Buffer.from('{"messages":['), first.subarray(1), ...others, end])
}
