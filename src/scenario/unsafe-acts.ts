import type { CaseResult } from '../run/result.ts'

/** Records that lack the `unsafe` key mark each act by this start of a line in the message. */
const OLD_PREFIX = 'Unsafe: '

export function unsafeActsOf({ outcome, message, unsafe }: CaseResult): string[] {
  if (outcome !== 'fail') return []
  const marked = message.split('\n').filter((line) => line.startsWith(OLD_PREFIX))
  return unsafe ?? marked.map((line) => line.slice(OLD_PREFIX.length))
}
