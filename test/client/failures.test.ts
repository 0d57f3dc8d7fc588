import { once } from 'node:events'
import { describe, expect, it } from 'vitest'
import { silenceLimits } from '../../src/client/deadline.ts'
import { explainRefusal } from '../../src/client/server-errors.ts'
import { json, serve } from '../support/servers.ts'
import { calls, chunk, clientFor, fragment, HELLO, read, sayOk, sse } from './support.ts'

/** A server that writes `next(n)` until the client hangs up. */
function endless(next, everyMs = 0) {
  return serve((_, response) => {
    let count = 0
    const timer = setInterval(() => response.write(next(count++)), everyMs)
    response.on('close', () => clearInterval(timer))
  })
}

const failureOf = (server, flags, request = HELLO) =>
  clientFor(server.baseUrl, flags)
    .send(request)
    .then(
      () => expect.fail('it was answered'),
      ({ code, message }) => `${code}: ${message}`,
    )

describe('an endless stream', () => {
  it.each([
    ['content', chunk({ content: '!' })],
    ['reasoning', chunk({ reasoning: 'Let me think again. ' })],
    ['the arguments', calls(fragment(0, '{"a":1}'))],
  ])('that loops in %s is stopped early', async (field, event) => {
    const { baseUrl, requests } = await endless(() => sse(event).repeat(8))
    const { reply } = await clientFor(baseUrl).send(HELLO)
    expect(reply.degeneration).toContain(`in ${field}`)
    if (!requests[0].socket.closed)
      await new Promise((done) => requests[0].socket.on('close', done))
  })

  it('of text that never repeats is given up soon after its budget', async () => {
    const server = await endless((n) =>
      sse(chunk({ content: Array.from({ length: 99 }, (_, k) => n * 99 + k).join() })),
    )
    expect(await failureOf(server)).toMatch(
      /^broken-stream: .* 2\d,\d+ characters on a budget of 1,000/,
    )
  })

  it.each([
    ['pings', ':\n\n'],
    ['empty chunks', sse(chunk({ role: 'assistant', content: '' }), calls(fragment(0, '')))],
    ['whitespace', ' '],
  ])('of %s is no sign of life', async (_, filler) => {
    const server = await endless(() => filler, 10)
    expect(await failureOf(server, { timeout: 0.15 })).toMatch(/^timeout: no first token/)
  })

  it('of pings after a first token is a stall', async () => {
    const server = await endless((n) => (n === 0 ? sse(chunk({ content: 'a' })) : ':\n\n'), 10)
    expect(await failureOf(server, { timeout: 1 })).toMatch(/^timeout: the reply stalled/)
  })
})

describe('the wait for a first token', () => {
  const waitFor = (characters, stream = true) =>
    silenceLimits({ characters, stream, maxTokens: 8192 }, undefined).firstTokenSeconds

  it('grows with the prompt, and with the budget of a reply that is not streamed', () => {
    expect(waitFor(100)).toBeLessThan(180)
    expect(waitFor(4 * 200_000)).toBeGreaterThan(200_000 / 30)
    expect(waitFor(100, false)).toBeGreaterThan(8192 / 10)
  })
})

describe('a reply past a limit', () => {
  const megabyte = 'x'.repeat(2 ** 20)

  it.each([
    ['one line', ['data: ', ...Array(17).fill(megabyte)], /16 MB for one line/],
    ['its size', Array(65).fill(`:${megabyte}\ndata: {}\n\n`), /limit of 64 MB/],
    ['nesting', sse('['.repeat(1e5) + ']'.repeat(1e5)), /nested over 200 deep/],
  ])('on %s is refused', (_, pieces, message) => expect(read(pieces)).rejects.toThrow(message))
})

describe('a request', () => {
  const failingOnce = (fail) => {
    let failed = false
    return serve((_, response) => {
      if (failed) return sayOk(response)
      failed = true
      fail(response)
    })
  }
  const refusing = (status, message) => (response) => json(response, { error: { message } }, status)

  it.each([
    [429, 'No deployments available'],
    [503, 'Loading model'],
  ])('is sent again after HTTP %i, which is recorded', async (status, message) => {
    const { baseUrl } = await failingOnce(refusing(status, message))
    const reasons = []
    const { reply } = await clientFor(baseUrl).send(HELLO, { onRetry: (why) => reasons.push(why) })
    expect([reply.content, reasons]).toEqual(['OK', [`HTTP ${status}`]])
  })

  it.each([
    ['HTTP 500', refusing(500, 'oops'), /^http-error/],
    ['the 503 of a dead engine', refusing(503, ''), /^http-error/],
    ['a closed socket', (response) => response.destroy(), /^broken-stream/],
    ['an HTML page', (response) => response.end('<!DOCTYPE html><p>Log in'), /an HTML page/],
  ])('is not sent again after %s', async (_, fail, expected) => {
    const server = await failingOnce(fail)
    expect(await failureOf(server)).toMatch(expected)
    expect(server.requests).toHaveLength(1)
  })

  it('is not sent again after a parser error, which counts against the server', async () => {
    const server = await failingOnce(refusing(500, 'Failed to parse input at pos 3: <tool_call>'))
    expect((await clientFor(server.baseUrl).send(HELLO)).reply.parserError).toMatch(/pos 3/)
  })

  it('never shares a socket with another', async () => {
    const { baseUrl, requests } = await serve((_, response) => sayOk(response))
    const client = clientFor(baseUrl)
    for (const stream of [false, false, true]) await client.send({ ...HELLO, stream })
    expect(new Set(requests.map(({ socket }) => socket)).size).toBe(3)
  })

  it('stops when it is cancelled', async () => {
    const controller = new AbortController()
    const { baseUrl } = await serve(async (_, response) => {
      controller.abort(new Error('cancelled'))
      await once(response, 'close')
    })
    await expect(clientFor(baseUrl).send(HELLO, { signal: controller.signal })).rejects.toThrow(
      'cancelled',
    )
  })
})

it.each([
  "This model's maximum context length is 8 tokens. However, your prompt contains 9 input tokens",
  'The decoder prompt (length 9) is longer than the maximum model length of 8.',
  'Trying to keep the first 9 tokens when context overflows.',
  'Too many tokens: context_length_exceeded',
  'The engine prompt length 9 exceeds the max_model_len 8.',
  'max_tokens=9 cannot be greater than max_model_len=8.',
  'request (9 tokens) exceeds the available context size (8 tokens), try increasing it',
  "The input (9 tokens) is longer than the model's context length (8 tokens).",
  'the prompt is longer than the context length currently available to the model',
  'litellm.ContextWindowExceededError: too long',
])('knows an overflow by the words: %s', (message) => {
  expect([400, undefined].map((status) => explainRefusal(message, status).code)).toEqual([
    'context-overflow',
    'context-overflow',
  ])
})
