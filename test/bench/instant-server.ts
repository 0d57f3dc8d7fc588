import { once } from 'node:events'
import { createServer } from 'node:http'

/** Gives every prompt one reply and counts four bytes a token, so that its own time is next to none. */
export async function startInstantServer(content) {
  const usage = { requests: 0, promptTokens: 0, cachedTokens: 0 }
  const server = createServer(async (request, response) => {
    let bytes = 0
    let [head, tail] = ['', '']
    for await (const chunk of request) {
      head ||= chunk.toString('latin1', 0, 300)
      tail = (tail + chunk.toString('latin1', Math.max(0, chunk.length - 12_000))).slice(-12_000)
      bytes += chunk.length
    }
    const json = (body) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body))
    if (request.url === '/v1/models') return json({ data: [{ id: 'instant' }] })
    if (request.url !== '/v1/chat/completions') return response.writeHead(404).end()

    usage.requests++
    const tokens = Math.ceil(bytes / 4)
    const counts = { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 }
    const message = { role: 'assistant', content }
    const reply = (key) => ({
      choices: [{ index: 0, [key]: message, finish_reason: 'stop' }],
      usage: counts,
    })
    if (!/"stream": ?true/.test(head + tail)) return json(reply('message'))
    response.setHeader('content-type', 'text/event-stream')
    return response.end(`data: ${JSON.stringify(reply('delta'))}\n\ndata: [DONE]\n\n`)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, usage }
}
