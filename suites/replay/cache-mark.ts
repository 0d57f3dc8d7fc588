import type { Api } from '../../src/client/types.ts'
import { valueAt } from '../../src/json.ts'
import type { Body } from '../../src/record/routes.ts'
import { cacheMark } from '../../src/run/cache-mark.ts'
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
export function withCacheMark(body: Body, api: Api, context: ReplayContext): Body {
  const mark = cacheMark(api, context)
  if (!mark) return body
  return STARTS.reduce((marked, paths) => {
    const path = paths.find((one) => typeof valueAt(body, ...one) === 'string')
    return path ? withValue(marked, path, `${mark}${valueAt(body, ...path)}`) : marked
  }, body)
}
