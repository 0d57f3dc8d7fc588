import type { Client, SendOptions } from '../../client/client.ts'
import { APIS, WIRE_FORMATS } from '../../client/formats.ts'
import { requestOfBody } from '../../client/request-of-body.ts'
import type { ChatRequest } from '../../client/types.ts'
import { InfraError } from '../../errors.ts'
import { isRecord, tryParseJson } from '../../json.ts'

/** What any server that works at all answers, for the price of one token. */
export const PLAINEST: ChatRequest = {
  messages: [{ role: 'user', content: 'Say OK.' }],
  maxTokens: 1,
}

/** The request that sends this body to this route once more. It can go to no other kind of route. */
export function requestOfSent(path: string, text: string): ChatRequest | undefined {
  const api = APIS.find((each) => `/${path}`.endsWith(WIRE_FORMATS[each].path))
  const body = tryParseJson(text)
  return api && isRecord(body) ? requestOfBody(api, body, '') : undefined
}

/** Sends a request at once and as it is. It gives the error, or `undefined` when a reply came. */
export async function findError(
  send: Client['send'],
  request: ChatRequest,
  options: SendOptions,
): Promise<InfraError | undefined> {
  try {
    await send(request, { cache: 'shared', burst: true, ...options })
    return undefined
  } catch (error) {
    if (error instanceof InfraError) return error
    throw error
  }
}
