import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { buffer } from 'node:stream/consumers'
import type { Dispatcher } from 'undici'
import { createDispatcher } from '../client/dispatcher.ts'
import { explainNetworkError } from '../client/network-errors.ts'
import { messageOf, UsageError } from '../errors.ts'
import { MAX_LINE_BYTES } from '../files/json-lines.ts'
import { publicUrl } from '../settings/base-url.ts'
import { basicCredentials } from '../settings/secrets.ts'
import { apiOfRoute } from './routes.ts'

type Headers = Record<string, string | string[] | undefined>

export interface Payload {
  headers: Headers
  bytes: Uint8Array
}

/** A completion request that has passed through, and as much of its response as came. */
export interface Call {
  time: string
  /** As the client asked for it, with its query. */
  path: string
  request: Payload
  response?: Payload & { status: number }
  /** Why the response did not end. */
  failure?: string
}

interface ProxyOptions {
  baseUrl: string
  port?: number
  onCall(call: Call): void
}

/** These describe one connection, and each side has its own. */
const OWN_HEADER =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|expect)$/

const endToEnd = (headers: Headers): Headers =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADER.test(name)))

/** Passes every request on loopback to one server, and each byte of its response straight back. */
export async function startProxy(options: ProxyOptions) {
  const base = new URL(options.baseUrl)
  const dispatcher = createDispatcher(base)
  const open = new Set<Promise<unknown>>()
  const server = createServer(
    { requestTimeout: 0, maxHeaderSize: 2 ** 17 },
    (incoming, outgoing) => {
      const passing = pass(incoming, outgoing, base, dispatcher)
        .then((call) => call && options.onCall(call))
        .catch(() => outgoing.destroy())
        .finally(() => open.delete(passing))
      open.add(passing)
    },
  )
  // A client's pool decides when to let go, so that it never reuses a socket that we are closing.
  server.keepAliveTimeout = 0
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening').catch((error) => {
    throw new UsageError(
      `Cannot listen on port ${options.port}: ${messageOf(error)}. Give another --port.`,
    )
  })
  const { port } = server.address() as AddressInfo
  async function close(): Promise<void> {
    server.close()
    server.closeAllConnections()
    await Promise.all(open)
    await dispatcher.destroy()
  }
  if (/^(localhost|127\.0\.0\.1)$/.test(base.hostname) && Number(base.port) === port) {
    await close()
    throw new UsageError(
      '--port is the port of --base-url, so the proxy would call itself. Give another.',
    )
  }
  return { baseUrl: `http://127.0.0.1:${port}/v1`, close }
}

async function pass(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  base: URL,
  dispatcher: Dispatcher,
): Promise<Call | undefined> {
  const { url: path = '/', method = 'GET', headers } = incoming
  const time = new Date().toISOString()
  const left = new AbortController()
  outgoing.once('close', () => outgoing.writableFinished || left.abort())
  const call: Call = { time, path, request: { headers, bytes: await buffer(incoming) } }
  const isKept = method === 'POST' && apiOfRoute(path) !== undefined
  const chunks: Buffer[] = []
  let size = 0
  try {
    const login = base.username || base.password
    const {
      statusCode,
      headers: answered,
      body,
    } = await dispatcher.request({
      origin: base.origin,
      path: upstreamPath(path, base),
      method,
      headers: {
        ...endToEnd(headers),
        ...(login && { authorization: `Basic ${basicCredentials(base)}` }),
      },
      body: call.request.bytes.length > 0 ? call.request.bytes : undefined,
      signal: left.signal,
      // A pooled socket can die idle. Only a TLS handshake costs enough to take that risk.
      reset: base.protocol === 'http:',
      headersTimeout: 0,
      bodyTimeout: 0,
    })
    call.response = { status: statusCode, headers: answered, bytes: Buffer.alloc(0) }
    outgoing.writeHead(statusCode, endToEnd(answered)).flushHeaders()
    for await (const chunk of body) {
      const isFull = !outgoing.write(chunk)
      size += chunk.length
      if (isKept && size <= MAX_LINE_BYTES) chunks.push(chunk)
      if (isFull) await once(outgoing, 'drain', { signal: left.signal })
    }
    outgoing.end()
  } catch (error) {
    const { message } = explainNetworkError(error, publicUrl(base.href))
    call.failure = left.signal.aborted ? 'the client left before the reply ended' : message
    // The client sees what it would have seen: all that came, and then a connection that closes.
    if (outgoing.headersSent) outgoing.socket?.destroySoon()
    else {
      const text = JSON.stringify({ error: { type: 'proxy_error', message } })
      outgoing.writeHead(502, { 'content-type': 'application/json' }).end(text)
    }
  }
  if (call.response) call.response.bytes = Buffer.concat(chunks)
  return isKept ? call : undefined
}

/** Our `/v1` stands for the base. Anthropic's clients add a `/v1` of their own to it. */
function upstreamPath(asked: string, { pathname, search }: URL): string {
  const [, version, rest = ''] = /^((?:\/v1){1,2}(?=[/?]|$))?(.*)$/s.exec(asked) ?? []
  const path = (version ? pathname : pathname.replace(/\/v1$/, '')) + rest
  return path + (path.includes('?') ? search.replace('?', '&') : search)
}
