import { findDefect } from '../client/defects.ts'
import type { Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import type { Staging } from './sign.ts'

/** A request as it went over the wire. */
export interface SentRequest extends Staging {
  url: URL
  body: string
}

/** What shows a case's failure to someone who does not have this tool. */
export interface Evidence {
  /** In order. */
  requests: readonly SentRequest[]
  /** How many more were sent before and among them. */
  omitted?: number
  expected?: string
  got?: string
  /** The chance that sending them once shows the failure, when it comes and goes. */
  rate?: number
  /** What sets it off, where the case found several things that do. */
  trigger?: string
  /** The evidence of each other trigger, which gets a script of its own. */
  others?: readonly Omit<Evidence, 'others'>[]
}

export interface RequestLog {
  add(request: SentRequest): void
  /** Keeps a request that went wrong for as long as there is room. */
  pin(request: SentRequest): void
  /** Notes what came of a request: its exchange, or what it threw. */
  settle(request: SentRequest, outcome: { exchange: Exchange } | { error: unknown }): void
  evidence(): Evidence
}

/** A soak sends requests without end, so only the latest and those that went wrong are held. */
const MAX_REQUESTS = 200
const MAX_BYTES = 32 * 2 ** 20

/** Holds the bodies that were sent anyway, so a case that passes pays nothing for it. */
export function createRequestLog(): RequestLog {
  const requests: SentRequest[] = []
  const pinned = new WeakSet<SentRequest>()
  const outcomes = new WeakMap<SentRequest, Staging['seen']>()
  const overlapping = new WeakSet<SentRequest>()
  let bytes = 0
  let omitted = 0
  return {
    add(request) {
      while (requests.length >= MAX_REQUESTS || bytes > MAX_BYTES) {
        const at = requests.findIndex((held) => !pinned.has(held))
        const [dropped] = requests.splice(at, 1)
        bytes -= dropped?.body.length ?? 0
        omitted++
      }
      const last = requests.at(-1)
      if (last && !outcomes.has(last)) overlapping.add(request)
      requests.push(request)
      bytes += request.body.length
    },
    pin: (request) => void pinned.add(request),
    settle: (request, outcome) => void outcomes.set(request, summarise(outcome)),
    evidence: () => ({
      requests: requests.map((request) => ({
        ...request,
        seen: outcomes.get(request),
        beside: overlapping.has(request) || undefined,
      })),
      omitted,
    }),
  }
}

const MAX_SEEN_CHARACTERS = 2000

function summarise(outcome: Parameters<RequestLog['settle']>[1]): Staging['seen'] {
  if ('error' in outcome) {
    const cause = outcome.error instanceof InfraError ? outcome.error.code : 'harness-error'
    return { cause, calls: [], text: '' }
  }
  const { calls, content } = outcome.exchange.reply
  return {
    cause: findDefect(outcome.exchange)?.cause,
    calls: calls.map(({ name, arguments: text }) => ({ name, arguments: text })),
    text: content.slice(0, MAX_SEEN_CHARACTERS),
  }
}
