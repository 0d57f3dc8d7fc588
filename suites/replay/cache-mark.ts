import type { Api } from '../../src/client/types.ts'
import { valueAt } from '../../src/json.ts'
import type { Body } from '../../src/record/routes.ts'
import { type Path, withValue } from '../../src/shrink/paths.ts'
import type { ReplayContext } from './definition.ts'

/** Templates start with the tools or with the first text, so the first of each gets the mark. */
const STARTS: Path[][] = [
  [
    ['tools', 0, 'function', 'description'],
    ['tools', 0, 'description'],
  ],
  [
    ['system'],
    ['instructions'],
    ['messages', 0, 'content'],
    ['input', 0, 'content'],
    ['input'],
  ].flatMap((path) => [path, [...path, 0, 'text']]),
]

/** On a server with no cache switch, only a nonce in the prompt makes a request cold. */
export function withCacheMark(body: Body, api: Api, { server, cache }: ReplayContext): Body {
  const blank = server.client.complete(
    { api, messages: [{ role: 'user', content: '' }] },
    { cache },
  )
  const mark = blank.messages[0]?.content
  if (!mark) return body
  return STARTS.reduce((marked, paths) => {
    const path = paths.find((one) => typeof valueAt(body, ...one) === 'string')
    return path ? withValue(marked, path, `${mark}${valueAt(body, ...path)}`) : marked
  }, body)
}
