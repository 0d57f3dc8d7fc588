import { onTestFinished } from 'vitest'
import { createClient } from '../../src/client/client.ts'
import { createConnection } from '../../src/client/connection.ts'
import { WIRE_FORMATS } from '../../src/client/formats.ts'
import { decodeBody } from '../../src/client/read-body.ts'
import { readReply } from '../../src/client/read-reply.ts'
import { createTraffic } from '../../src/client/traffic.ts'
import { connect } from '../../src/server/connect.ts'
import { UNKNOWN_ENGINE } from '../../src/server/engines.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { formatEvent } from '../../src/simulator/http.ts'

export const HELLO = { messages: [{ role: 'user', content: 'Hello.' }] }

const settingsOf = (flags) => resolveSettings({ name: 'default', flags }).settings

/** A client for one test, with no discovery and no warm-up. */
export function clientFor(baseUrl, flags = {}, dialect = UNKNOWN_ENGINE) {
  const settings = settingsOf(flags)
  const connection = createConnection({ ...settings, baseUrl })
  onTestFinished(() => connection.close())
  return createClient({
    connection,
    traffic: createTraffic('auto'),
    settings,
    model: 'model',
    dialect,
    maxTokens: 1000,
  })
}

export async function connectTo({ baseUrl }, flags = {}) {
  const server = await connect({ settings: settingsOf(flags), baseUrl, needsTools: true })
  onTestFinished(() => server.connection.close())
  return server
}

export const chunk = (delta, finish_reason = null) => ({
  choices: [{ index: 0, delta, finish_reason }],
})
export const calls = (...tool_calls) => chunk({ tool_calls })
export const open = (index, id, name, args = '') => ({
  index,
  id,
  type: 'function',
  function: { name, arguments: args },
})
export const fragment = (index, text) => ({ index, function: { arguments: text } })
export const sse = (...events) =>
  events.map((data) => formatEvent({ event: data?.type, data })).join('')

/** Reads a response body that arrives in these pieces. */
export function read(pieces, api = 'chat') {
  const bytes = [pieces].flat().map((piece) => Buffer.from(piece))
  return readReply(decodeBody(bytes), WIRE_FORMATS[api])
}

export const kindsOf = ({ deviations }) => deviations.map(({ kind }) => kind)

/** Answers a request with a short, healthy chat stream. */
export function sayOk(response, usage = { prompt_tokens: 20, completion_tokens: 1 }) {
  response.end(sse(chunk({ content: 'OK' }, 'stop'), { choices: [], usage }, '[DONE]'))
}
