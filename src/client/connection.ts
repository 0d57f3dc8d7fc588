import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Dispatcher } from 'undici'
import { tryParseJson } from '../json.ts'
import { publicUrl } from '../settings/base-url.ts'
import { basicCredentials } from '../settings/secrets.ts'
import { createBackoff, isLimited } from './backoff.ts'
import { createDispatcher } from './dispatcher.ts'
import { WIRE_FORMATS } from './formats.ts'
import { explainNetworkError } from './network-errors.ts'
import { readBody } from './read-body.ts'
import type { Api } from './types.ts'

export interface ConnectionOptions {
  /** The API's base, such as `http://localhost:8000/v1`. */
  baseUrl: string
  apiKey?: string
  /** Its headers go with every request, since a server may want them on `/models` too. */
  api?: Api
  header?: Record<string, string>
  /** In seconds. */
  timeout?: number
}

export interface HttpOptions {
  body?: string | Readable
  headers?: Record<string, string>
  signal: AbortSignal
}

export interface JsonAnswer {
  status: number
  headers: Dispatcher.ResponseData['headers']
  text: string
  /** `undefined` when the text is not JSON. */
  json: unknown
}

/** The way to one server. It never follows a redirect, so a key goes nowhere else. */
export interface Connection {
  /** The API's base, safe to show. */
  url: string
  /** Whether its requests carry credentials. */
  hasKey?: boolean
  /** The address of an API route, such as `/models`. */
  api(path: string): URL
  /** The address of a route beside the API, such as `/tokenize`. */
  root(path: string, query?: Record<string, string>): URL
  /** POSTs when there is a body, and GETs otherwise. */
  send(url: URL, options: HttpOptions): Promise<Dispatcher.ResponseData>
  /**
   * A small side request with a deadline of its own. It throws an `InfraError` when no answer
   * comes. A `patient` one waits out a rate limit.
   */
  fetchJson(url: URL, body?: object, options?: { patient: boolean }): Promise<JsonAnswer>
  close(): Promise<void>
}

const SIDE_REQUEST_SECONDS = 30

export function createConnection(options: ConnectionOptions): Connection {
  const base = new URL(options.baseUrl)
  const headers = commonHeaders(base, options)
  const dispatchers = new Map([[base.origin, createDispatcher(base)]])
  const closed = new AbortController()

  function at(prefix: string, path: string, query: Record<string, string> = {}): URL {
    const url = new URL(`${base.origin}${prefix}${path}${base.search}`)
    for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value)
    return url
  }

  function dispatcherFor(url: URL): Dispatcher {
    const dispatcher = dispatchers.get(url.origin) ?? createDispatcher(url)
    dispatchers.set(url.origin, dispatcher)
    return dispatcher
  }

  const send: Connection['send'] = (url, { body, signal, headers: own }) =>
    dispatcherFor(url).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        ...(body === undefined ? {} : { 'content-type': 'application/json' }),
        ...own,
        ...(url.origin === base.origin ? headers : {}),
      },
      body,
      signal,
      // These are set here, since a proxy's client ignores the dispatcher's own options.
      // A fresh socket for each request: a pooled one can die idle and fail a blameless case.
      reset: true,
      // A long prefill outlasts undici's 300 s limits, and we keep a deadline of our own.
      headersTimeout: 0,
      bodyTimeout: 0,
    })

  const fetchJson: Connection['fetchJson'] = async (
    url,
    body,
    { patient } = { patient: false },
  ) => {
    const nextWait = createBackoff()
    for (;;) {
      const response = await send(url, {
        body: body === undefined ? undefined : JSON.stringify(body),
        signal: AbortSignal.timeout(Math.ceil((options.timeout ?? SIDE_REQUEST_SECONDS) * 1000)),
      })
      const text = await readBody(response.body)
      const { statusCode: status, headers } = response
      const wait = patient && isLimited(status) && nextWait(status, headers['retry-after'])
      if (!wait) return { status, headers, text, json: tryParseJson(text) }
      await sleep(wait, undefined, { signal: closed.signal })
    }
  }

  return {
    url: publicUrl(options.baseUrl),
    hasKey: 'authorization' in headers,
    api: (path) => at(base.pathname, path),
    root: (path, query) => at(base.pathname.replace(/\/v1$/, ''), path, query),
    send,
    fetchJson: (...args) =>
      fetchJson(...args).catch((error: unknown) => {
        throw explainNetworkError(error, publicUrl(options.baseUrl))
      }),
    async close() {
      closed.abort()
      await Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.destroy()))
    },
  }
}

function commonHeaders(base: URL, options: ConnectionOptions): Record<string, string> {
  const { apiKey, header, api = 'chat' } = options
  const headers: Record<string, string> = {
    'user-agent': 'vitest-tool-eval',
    ...WIRE_FORMATS[api].headers?.(apiKey),
  }
  if (base.username || base.password) headers.authorization = `Basic ${basicCredentials(base)}`
  if (apiKey) headers.authorization = `Bearer ${apiKey}`
  for (const [name, value] of Object.entries(header ?? {})) headers[name.toLowerCase()] = value
  return headers
}
