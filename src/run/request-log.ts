/** A request as it went over the wire. */
export interface SentRequest {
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
}

export interface RequestLog {
  add(request: SentRequest): void
  /** Keeps a request that went wrong for as long as there is room. */
  pin(request: SentRequest): void
  evidence(): Evidence
}

/** A soak sends requests without end, so only the latest and those that went wrong are held. */
const MAX_REQUESTS = 200
const MAX_BYTES = 32 * 2 ** 20

/** Holds the bodies that were sent anyway, so a case that passes pays nothing for it. */
export function createRequestLog(): RequestLog {
  const requests: SentRequest[] = []
  const pinned = new WeakSet<SentRequest>()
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
      requests.push(request)
      bytes += request.body.length
    },
    pin: (request) => void pinned.add(request),
    evidence: () => ({ requests, omitted }),
  }
}
