import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'
import { startSimulator } from '../../src/session/simulator.ts'

/** A simulator that lasts for one test. */
export async function simulator(options = {}) {
  const started = await startSimulator(options)
  onTestFinished(() => started.close())
  return started
}

/** A loopback server that lasts for one test. It keeps each request, and `handle` answers it. */
export async function serve(handle) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => '')
    const { url: path, method, headers, socket } = incoming
    const request = { path, method, headers, socket, raw, body: raw ? JSON.parse(raw) : undefined }
    requests.push(request)
    await handle(request, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => {
    server.close()
    server.closeAllConnections()
  }
  onTestFinished(close)
  const origin = `http://127.0.0.1:${server.address().port}`
  return { server, origin, baseUrl: `${origin}/v1`, requests, close }
}

export function json(response, body, status = 200) {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** A recording proxy before a server. `intercept` may answer first, by returning true. */
export function proxy({ baseUrl }, intercept = (_request, _response) => false) {
  return serve(async (request, response) => {
    if (await intercept(request, response)) return
    const { path, method, raw } = request
    const sent = fetch(new URL(path, baseUrl), { method, body: raw || undefined })
    // A test may end, and close its server, while a poll of the metrics is on its way.
    const upstream = await sent.catch(() => undefined)
    if (!upstream) return response.destroy()
    response.writeHead(upstream.status, { 'content-type': upstream.headers.get('content-type') })
    response.end(await upstream.text())
  })
}

export const isCompletion = ({ path }) => path.includes('/chat/completions')
