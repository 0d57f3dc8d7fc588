import type { Defect } from '../../src/causes.ts'
import type { ChatRequest, Exchange } from '../../src/client/types.ts'
import { perRun } from '../../src/memoize.ts'
import type { Server } from '../../src/server/connect.ts'
import { quote } from '../../src/text/format.ts'

const CODE = /(?<![\d.])[1-9]\d{5}(?!\d)/g
/** A model makes up round numbers by itself. */
const ROUND = /000$/
/** A code that shares this many digits in place with the request's own is a slip in copying. */
const ALIKE_DIGITS = 4

/** Each code that the run has sent, with the case that sent it. There are at most 900,000. */
const issuedBy = perRun((_: Server) => new Map<string, string>())

function codesOf({ messages, body }: ChatRequest): string[] {
  // A user's own request has its own numbers, and so may its reply.
  const ours = body ? [] : messages.filter(({ filler }) => !filler)
  return ours.flatMap(({ content }) => String(content).match(CODE) ?? [])
}

/** Notes the codes of a request that is about to be sent. */
export function issueCodes(server: Server, scenario: string, request: ChatRequest): void {
  for (const code of codesOf(request)) if (!ROUND.test(code)) issuedBy(server).set(code, scenario)
}

/** Finds a code in a reply that its own request did not hold, and another did at any time. */
export function findCrossTalk(
  server: Server,
  request: ChatRequest,
  { reply }: Exchange,
): Defect | undefined {
  if (request.body) return undefined
  const own = codesOf(request)
  const isAlike = (code: string): boolean =>
    own.some((mine) => [...code].filter((digit, at) => digit === mine[at]).length >= ALIKE_DIGITS)
  const said = [
    reply.content,
    reply.reasoning?.text ?? '',
    ...reply.calls.map((call) => call.arguments),
  ]
  for (const text of said) {
    for (const code of text.match(CODE) ?? []) {
      const owner = issuedBy(server).get(code)
      if (!owner || isAlike(code) || JSON.stringify(request.messages).includes(code)) continue
      const message =
        `the server mixed up conversations: the reply to one request holds ${code}, which only ` +
        `another request held, in stability/${owner}: ${quote(text)}`
      return { cause: 'wrong-behaviour', fault: 'cross-talk', message }
    }
  }
  return undefined
}
