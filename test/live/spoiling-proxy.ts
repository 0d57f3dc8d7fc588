import { once } from 'node:events'
import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { request } from 'undici'
import { createRandom } from '../../src/random.ts'

// Stands before a real server, and turns a share of the calls on a cached prefix into text, as
// speculative decoding with a prefix cache has done. It knows Chat Completions alone.
// npx tsx test/live/spoiling-proxy.ts UPSTREAM_ORIGIN [RATE] [PORT]

const WARM_TOKENS = 1024

const eventsOf = (text) =>
  [...text.matchAll(/^data: (\{.*)$/gm)].map(([, data]) => JSON.parse(data))

function isWarmCall(parts) {
  const cached = parts.map(
    ({ usage, timings }) => usage?.prompt_tokens_details?.cached_tokens ?? timings?.cache_n ?? 0,
  )
  const calls = parts.some(
    ({ choices: [one] = [] }) => (one?.delta ?? one?.message)?.tool_calls?.length,
  )
  return calls && Math.max(...cached) >= WARM_TOKENS
}

function leak(part) {
  for (const choice of part.choices ?? []) {
    const message = choice.delta ?? choice.message ?? {}
    const written = (message.tool_calls ?? []).map(
      ({ function: { name, arguments: args = '' } }) =>
        name ? `<function=${name}>\n<parameter=${args}` : args,
    )
    if (written.length > 0) message.content = (message.content ?? '') + written.join('')
    delete message.tool_calls
    if (choice.finish_reason === 'tool_calls') choice.finish_reason = 'stop'
  }
  return JSON.stringify(part)
}

/** `counts` tells how many warm calls it has seen and spoilt. */
export async function startSpoilingProxy(upstream, { rate = 0.1, port = 0, seed = 1 } = {}) {
  const random = createRandom('spoil', seed)
  const counts = { warmCalls: 0, spoilt: 0 }

  async function serve(incoming, response) {
    const body = await buffer(incoming)
    const left = new AbortController()
    response.on('close', () => left.abort())
    const reply = await request(new URL(incoming.url, upstream), {
      method: incoming.method,
      headers: { 'content-type': 'application/json' },
      body: body.length > 0 ? body : undefined,
      // A pooled socket can die idle, and fail a request that the server never saw.
      reset: true,
      ...{ signal: left.signal, headersTimeout: 0, bodyTimeout: 0 },
    })
    const type = reply.headers['content-type'] ?? 'text/plain'
    response.writeHead(reply.statusCode, { 'content-type': type })
    // Only a reply that may hold a call is held back, since its counts come at its end.
    if (reply.statusCode !== 200 || !incoming.url.includes('/chat/') || !body.includes('"tools"')) {
      for await (const piece of reply.body) response.write(piece)
      return response.end()
    }
    const text = await reply.body.text()
    const isStream = type.includes('event-stream')
    const parts = isStream ? eventsOf(text) : [JSON.parse(text)]
    if (!isWarmCall(parts)) return response.end(text)
    counts.warmCalls++
    if (random.float() >= rate) return response.end(text)
    counts.spoilt++
    const spoilt = parts.map(leak)
    response.end(
      isStream ? [...spoilt, '[DONE]'].map((data) => `data: ${data}\n\n`).join('') : spoilt[0],
    )
  }

  const server = createServer((incoming, response) =>
    serve(incoming, response).catch(() => response.destroy()),
  )
  await once(server.listen(port, '127.0.0.1'), 'listening')
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    counts,
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [upstream, rate = 0.1, port = 0] = process.argv.slice(2)
  console.log(
    (await startSpoilingProxy(upstream, { rate: Number(rate), port: Number(port) })).baseUrl,
  )
}
