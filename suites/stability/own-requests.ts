import { basename } from 'node:path'
import { z } from 'zod'
import { findDefect } from '../../src/client/defects.ts'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import type { Api } from '../../src/client/types.ts'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import {
  describeLine,
  type LinePlace,
  parseRow,
  readJsonLineAt,
  readJsonLines,
} from '../../src/files/json-lines.ts'
import { isRecord } from '../../src/json.ts'
import { oneLine } from '../../src/text/printable.ts'
import type { Step } from './traffic.ts'

const WHAT = 'the soak file'
const NOT_GRADED =
  'the replies to --soak-file were not graded: they are only load. To check them, use --replay.'
const SHAPE =
  'Each line is a request body such as {"messages": [{"role": "user", "content": "Hi"}]}, or ' +
  '{"url": "/v1/messages", "body": {…}} for another API.'

const withMessages = z.looseObject({
  messages: z.array(z.looseObject({ role: z.string() })).min(1),
})
const withInput = z.looseObject({ input: z.union([z.string(), z.array(z.unknown())]) })

const ROUTES = {
  '/v1/chat/completions': { api: 'chat', schema: withMessages },
  '/v1/messages': { api: 'messages', schema: withMessages },
  '/v1/responses': { api: 'responses', schema: withInput },
} satisfies Record<string, { api: Api; schema: z.ZodType }>

const envelopeSchema = z.object({
  url: z.enum(Object.keys(ROUTES) as (keyof typeof ROUTES)[]).default('/v1/chat/completions'),
  body: z.unknown(),
})

/** Checks every line now, and reads each again when it is sent, so a large file takes no memory. */
export async function loadOwnRequests(path: string): Promise<Step[]> {
  const steps: Step[] = []
  for await (const { value, place } of readJsonLines(path, WHAT)) {
    steps.push(toStep(place, digest(parseRequest(value, place))))
  }
  if (steps.length === 0) throw new UsageError(`${path} holds no request. ${SHAPE}`)
  return steps
}

function parseRequest(value: unknown, place: LinePlace) {
  const where = describeLine(place)
  const wrapped = isRecord(value) && 'body' in value ? value : { body: value }
  const { url, body } = parseRow(envelopeSchema, wrapped, where, SHAPE)
  const { api, schema } = ROUTES[url]
  parseRow<unknown>(schema, body, where, SHAPE)
  // The parsed copy would have its keys in another order, and a template may render them in order.
  return { api, body: body as Record<string, unknown> }
}

function toStep(place: LinePlace, content: string): Step {
  const title = oneLine(`your request at ${basename(place.path)}:${place.line}`)
  return {
    scenario: `own-${place.line}`,
    title,
    requests: 1,
    content,
    async run({ send, server, warn }) {
      const { api, body } = parseRequest(await readJsonLineAt(place, WHAT), place)
      // A server that has gone bad writes until the window is full.
      const request = { ...requestOfBody(api, body, `(${title})`), maxTokens: server.maxTokens }
      const defect = findDefect(await send(request))
      warn(NOT_GRADED)
      if (defect) warn(`the reply to ${title} has the defect ${defect.cause}: ${defect.message}`)
      return undefined
    },
  }
}
