import { withoutNonce } from '../../src/client/cache-mode.ts'
import type { Player } from '../../src/run/suite.ts'

const ASK =
  /^Repeat, word for word, the (\d+)\w\w (.+) that you wrote above\. Begin .*? with (\w+),/

/** Answers a generated conversation from its messages alone. */
export const solve: Player = ({ messages }) => {
  const last = messages.at(-1)?.content
  const [, ordinal, piece, prefix] = (typeof last === 'string' && ASK.exec(last)) || []
  if (!prefix) return undefined
  const pieces = messages.filter((_, at) => {
    const request = messages[at - 1]?.content
    return typeof request === 'string' && withoutNonce(request) === `Write a ${piece}.`
  })
  return { content: prefix + (pieces[Number(ordinal) - 1]?.content ?? '') }
}
