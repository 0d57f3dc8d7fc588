import { isCompletion, json, proxy, simulator } from './servers.ts'

/** Answers a completion with this status and message. */
export const refuse = (status, message) => (_, response) =>
  json(response, { error: { message } }, status)

/** Answers a completion with this text, whatever it asks. */
export const say =
  (content) =>
  ({ body }, response) => {
    const choice = { index: 0, finish_reason: 'stop' }
    const message = { role: 'assistant', content }
    if (!body.stream) return json(response, { choices: [{ ...choice, message }] })
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(
      `data: ${JSON.stringify({ choices: [{ ...choice, delta: message }] })}\n\ndata: [DONE]\n\n`,
    )
  }

/** Passes a completion on to a simulator, and its reply back through `change`. */
export const forward =
  ({ baseUrl }, change = (text) => text) =>
  async ({ path, raw }, response) => {
    const upstream = await fetch(new URL(path, baseUrl), { method: 'POST', body: raw })
    response.writeHead(upstream.status, { 'content-type': upstream.headers.get('content-type') })
    response.end(change(await upstream.text()))
  }

/** A sound simulator, until `after(count, answer)` hands all later completions to `answer`. */
export async function changingServer(options) {
  const sound = await simulator(options)
  let [seen, soundOnes, later] = [0, Number.POSITIVE_INFINITY, undefined]
  const { baseUrl } = await proxy(sound, async (request, response) => {
    if (!isCompletion(request) || seen++ < soundOnes) return false
    await later(request, response)
    return true
  })
  return {
    baseUrl,
    sound,
    completions: () => seen,
    after(count, answer) {
      ;[seen, soundOnes, later] = [0, count, answer]
    },
  }
}
