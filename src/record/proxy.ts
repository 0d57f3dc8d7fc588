import { once } from 'node:events'
import { createServer, IncomingMessage, ServerResponse } from 'node:http'
import type { AddressInfo, Socket } from 'node:net'
import { type Duplex, pipeline } from 'node:stream'
import type { Dispatcher } from 'undici'
import { createDispatcher } from '../client/dispatcher.ts'
import { explainNetworkError } from '../client/network-errors.ts'
import { messageOf, UsageError } from '../errors.ts'
import { MAX_LINE_BYTES } from '../files/read-lines.ts'
import { publicUrl } from '../settings/base-url.ts'
import { basicCredentials } from '../settings/secrets.ts'
import { apiOfRoute } from './routes.ts'

type Headers = Record<string, string | string[] | undefined>

export interface Payload {
  headers: Headers
  bytes: Uint8Array
}

/** A completion request that has passed through, and as much of its response as came. */
export interface ProxiedRequest {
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
  onCall(call: ProxiedRequest): void
  /** A WebSocket has been opened, whose messages are not seen. */
  onWebSocket?(path: string): void
}

/** These describe one connection, and each side has its own. */
const OWN_HEADER =
  /^(host|connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|http2-settings|expect)$/

const endToEnd = (headers: Headers): Headers =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OWN_HEADER.test(name)))

type OnUpgrade = (headers: Headers, upstream: Duplex) => void

/** Node would hand over every offer of an upgrade, and Java offers HTTP/2 with each plain POST. */
class UpgradingToWebSocket extends IncomingMessage {
  get upgrade(): boolean {
    return this.method === 'GET' && /^websocket$/i.test(this.headers.upgrade ?? '')
  }

  set upgrade(_: boolean) {}
}

/** Passes every request on loopback to one server, and each byte of its response straight back. */
export async function startProxy(options: ProxyOptions) {
  const base = new URL(options.baseUrl)
  const dispatcher = createDispatcher(base)
  const open = new Set<Promise<unknown>>()
  const sockets = new Set<Socket>()
  function handle(
    incoming: IncomingMessage,
    outgoing: ServerResponse,
    onUpgrade?: OnUpgrade,
  ): void {
    const passing = pass(incoming, outgoing, { base, dispatcher, onUpgrade })
      .then((call) => call && options.onCall(call))
      .catch(() => outgoing.destroy())
      .finally(() => open.delete(passing))
    open.add(passing)
  }
  const server = createServer(
    { requestTimeout: 0, maxHeaderSize: 2 ** 17, IncomingMessage: UpgradingToWebSocket },
    handle,
  )
  server.on('upgrade', (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)))
    const outgoing = new ServerResponse(incoming).on('finish', () => socket.destroySoon())
    outgoing.shouldKeepAlive = false
    outgoing.assignSocket(socket)
    handle(incoming, outgoing, (headers, upstream) => {
      outgoing.writeHead(101, headers).flushHeaders()
      upstream.write(head)
      pipeline(socket, upstream, socket, () => {})
      options.onWebSocket?.(String(incoming.url).replace(/\?.*/s, ''))
    })
  })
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
    for (const socket of sockets) socket.destroy()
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
  { base, dispatcher, onUpgrade }: { base: URL; dispatcher: Dispatcher; onUpgrade?: OnUpgrade },
): Promise<ProxiedRequest | undefined> {
  const { url: path = '/', method = 'GET', headers } = incoming
  const time = new Date().toISOString()
  const pieces: Buffer[] = []
  if (!onUpgrade) for await (const piece of incoming) pieces.push(piece)
  const bytes = Buffer.concat(pieces)
  const call: ProxiedRequest = { time, path, request: { headers, bytes } }
  const isKept = method === 'POST' && apiOfRoute(path) !== undefined
  const login = (base.username || base.password) && `Basic ${basicCredentials(base)}`
  const request = {
    origin: base.origin,
    path: upstreamPath(path, base),
    method,
    headers: { ...endToEnd(headers), ...(login && { authorization: login }) },
    body: bytes.length > 0 ? bytes : undefined,
    // A pooled socket can die idle. Only a TLS handshake costs enough to take that risk.
    reset: base.protocol === 'http:',
    upgrade: onUpgrade && headers.upgrade,
    headersTimeout: 0,
    bodyTimeout: 0,
  }
  const { response, error } = await relay(
    dispatcher,
    request,
    outgoing,
    isKept ? MAX_LINE_BYTES : 0,
    onUpgrade,
  )
  call.response = response
  if (error) {
    const { message } = explainNetworkError(error, publicUrl(base.href))
    call.failure = outgoing.destroyed ? 'the client left before the reply ended' : message
    // The client sees what it would have seen: all that came, and then a connection that closes.
    if (outgoing.headersSent) outgoing.socket?.destroySoon()
    else {
      const text = JSON.stringify({ error: { type: 'proxy_error', message } })
      outgoing.writeHead(502, { 'content-type': 'application/json' }).end(text)
    }
  }
  return isKept ? call : undefined
}

/** A stream in between would cost time, and lose what it holds when the server breaks off. */
function relay(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  outgoing: ServerResponse,
  keptBytes: number,
  onUpgrade?: OnUpgrade,
): Promise<{ response?: ProxiedRequest['response']; error?: Error }> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = []
    let head: { status: number; headers: Headers } | undefined
    let size = 0
    const settle = (error?: Error): void =>
      resolve({ response: head && { ...head, bytes: Buffer.concat(chunks) }, error })
    dispatcher.dispatch(request, {
      onRequestStart(controller) {
        const leave = () => outgoing.writableEnded || controller.abort(new Error('the client left'))
        if (outgoing.destroyed) leave()
        outgoing.once('close', leave).on('drain', () => controller.resume())
      },
      onRequestUpgrade(_, __, headers, upstream) {
        onUpgrade?.(headers, upstream)
        settle()
      },
      onResponseStart(_, status, headers) {
        if (status < 200) return
        head = { status, headers }
        // Headers that came with the first token share its packet. The socket is corked, since
        // Node 24 loses the body of a corked response that ends in the same tick.
        const { socket } = outgoing
        socket?.cork()
        outgoing.writeHead(status, endToEnd(headers)).flushHeaders()
        process.nextTick(() => socket?.uncork())
      },
      onResponseData(controller, chunk) {
        if (!outgoing.write(chunk)) controller.pause()
        size += chunk.length
        if (size <= keptBytes) chunks.push(chunk)
      },
      onResponseEnd() {
        outgoing.end()
        settle()
      },
      onResponseError: (_, error) => settle(error),
    })
  })
}

/** Our `/v1` stands for the base. Anthropic's clients add a `/v1` of their own to it. */
function upstreamPath(asked: string, { pathname, search }: URL): string {
  const [, version, rest = ''] = /^((?:\/v1){1,2}(?=[/?]|$))?(.*)$/s.exec(asked) ?? []
  const path = (version ? pathname : pathname.replace(/\/v1$/, '')) + rest
  return path + (path.includes('?') ? search.replace('?', '&') : search)
}
