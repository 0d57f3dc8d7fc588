import { listAt, tryParseJson } from '../json.ts'

/** In a body's file, this stands where the shared messages go. */
export const SHARED_MARK = '"<the messages in 00-shared.json>"'
export const SHARED_FILE = 'requests/00-shared.json'

const [MIN_BODIES, MIN_CHARACTERS] = [4, 16_384]

/** The text of the messages that many long bodies open with, which is then written only once. */
export function findSharedMessages(bodies: readonly string[]): string | undefined {
  if (bodies.length < MIN_BODIES) return undefined
  const [first = [], ...others] = bodies.map((body) => {
    const json = tryParseJson(body)
    return [...listAt(json, 'messages'), ...listAt(json, 'input')].map((one) => JSON.stringify(one))
  })
  const end = first.findIndex((message, at) => others.some((other) => other[at] !== message))
  const shared = first.slice(0, end < 0 ? undefined : end).join(',')
  const fitsAll = bodies.every((body) => body.includes(shared) && !body.includes(SHARED_MARK))
  return shared.length >= MIN_CHARACTERS && fitsAll ? shared : undefined
}
