import { z } from 'zod'
import { ownMessages } from '../client/history.ts'
import type { ChatRequest, Exchange } from '../client/types.ts'
import { InfraError } from '../errors.ts'
import type { Settings } from '../settings/schema.ts'

/** What one case saw of its server. Together, these tell whether it stayed the same one. */
export const servedSchema = z.object({
  /** The features of the requests that were answered, such as `images`. */
  answered: z.array(z.string()),
  /** The feature that a refused request may have been refused for. Empty when it has none. */
  refused: z.string().optional(),
  /** Gateways name the model otherwise on each route, so only names of one `route` compare. */
  identity: z.array(z.object({ what: z.string(), route: z.string(), value: z.string() })),
})

export type Served = z.infer<typeof servedSchema>

/** A soak's memory must not grow with a server that names itself anew in each reply. */
const MAX_IDENTITIES = 12
const NO_ROUTE = [404, 405, 501]

const apiOf = (request: ChatRequest, settings: Settings): string =>
  `the ${request.api ?? settings.api ?? 'chat'} API`

const hasImages = ({ messages }: ChatRequest): boolean =>
  ownMessages(messages).some(
    ({ content }) => typeof content !== 'string' && content.some(({ type }) => type === 'image'),
  )

export function noteAnswer(served: Served, { request, reply }: Exchange, settings: Settings): void {
  // A parser's error is no sign of who answered, or of what it accepts.
  if (reply.parserError) return
  const api = apiOf(request, settings)
  served.answered = [
    ...new Set([...served.answered, api, ...(hasImages(request) ? ['images'] : [])]),
  ]
  const route = `${api}, ${request.stream ? 'streamed' : 'whole'}`
  for (const [what, value] of Object.entries({
    model: reply.model,
    fingerprint: reply.fingerprint,
  })) {
    const isNew = !served.identity.some(
      (seen) => seen.what === what && seen.route === route && seen.value === value,
    )
    if (value && isNew && served.identity.length < MAX_IDENTITIES) {
      served.identity.push({ what, route, value })
    }
  }
}

export function noteRefusal(
  served: Served,
  request: ChatRequest,
  settings: Settings,
  error: unknown,
): void {
  if (!(error instanceof InfraError) || error.code !== 'http-error') return
  if (NO_ROUTE.includes(error.status ?? 0)) served.refused = apiOf(request, settings)
  else served.refused = hasImages(request) ? 'images' : ''
}
