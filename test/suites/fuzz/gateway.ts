import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { chatSurface } from '../../../src/simulator/surfaces/chat.ts'
import { decodeRequest } from '../../../src/simulator/surfaces/request.ts'

/**
 * A server of unknown make, with only Chat Completions and no means to force or read the output.
 * `upstream` is its model. `bug.request` changes a body or gives a status to refuse it with, and
 * `bug.reply` changes the answer.
 */
export async function startGateway(upstream, bug) {
  const server = createServer(async (incoming, response) => {
    const send = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
    if (incoming.url === '/v1/models') return send(200, { data: [{ id: 'm' }] })
    if (incoming.url !== '/v1/chat/completions') return send(404, {})
    const raw = await text(incoming)
    const [asked, body] = [JSON.parse(raw), JSON.parse(raw)]
    const status = bug.request?.(body)
    if (typeof status === 'number') return send(status, { error: { message: 'Refused.' } })

    const plain = { ...body, stream: false, logprobs: undefined, structured_outputs: undefined }
    const options = { method: 'POST', body: JSON.stringify(plain) }
    const { choices, usage } = await (await fetch(`${upstream}/chat/completions`, options)).json()
    const [{ message, finish_reason: finishReason }] = choices
    const answer = {
      id: '1',
      content: message.content ?? '',
      reasoning: message.reasoning ?? '',
      calls: (message.tool_calls ?? []).map(({ id, function: call }) => ({ id, ...call })),
      finishReason,
      promptTokens: usage.prompt_tokens,
      completionTokens: usage.completion_tokens,
      cachedTokens: 0,
    }
    bug.reply?.(answer, asked)
    if (answer.calls.length === 0 && finishReason === 'tool_calls') answer.finishReason = 'stop'
    const request = decodeRequest('chat', asked)
    if (!asked.stream) return send(200, chatSurface.body(answer, request))
    const lines = chatSurface
      .events(answer, request)
      .map(({ data }) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(lines.join(''))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    close: () => void server.close().closeAllConnections(),
  }
}
