import { describe, expect, it } from 'vitest'
import { findDefect } from '../../src/client/defects.ts'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import { serve } from '../support/servers.ts'
import { chunk, clientFor, HELLO, kindsOf, read, sse } from './support.ts'

describe('logprobs', () => {
  const token = (text, logprob) => ({
    token: text,
    logprob,
    top_logprobs: [{ token: 'x', logprob }],
  })
  const withOdds = (...content) => ({
    choices: [{ delta: { content: 'a' }, logprobs: { content } }],
  })

  it('asks for them, and keeps a null as it came', async () => {
    const { baseUrl, requests } = await serve((_, response) =>
      response.end(
        sse(withOdds(token('a', -0.5)), withOdds(token('b', null)), chunk({}, 'stop'), '[DONE]'),
      ),
    )
    const { reply } = await clientFor(baseUrl).send({ ...HELLO, logprobs: 5 })
    expect(requests[0].body).toMatchObject({ logprobs: true, top_logprobs: 5 })
    expect(reply.logprobs).toEqual([
      { token: 'a', logprob: -0.5, top: [{ token: 'x', logprob: -0.5 }] },
      { token: 'b', logprob: null, top: [{ token: 'x', logprob: null }] },
    ])
  })

  it("reads Python's bare NaN, and notes that it is not JSON", async () => {
    const reply = await read(
      '{"model":"m","choices":[{"message":{"content":"NaN"},"finish_reason":"stop","logprobs":' +
        '{"content":[{"token":"a","logprob": NaN,"top_logprobs":[{"token":"b","logprob":-Infinity}]}]}}]}',
    )
    expect(reply).toMatchObject({ content: 'NaN', model: 'm' })
    expect(reply.logprobs).toEqual([
      { token: 'a', logprob: Number.NaN, top: [{ token: 'b', logprob: -Infinity }] },
    ])
    expect(kindsOf(reply)).toEqual(['non-finite-number'])
  })
})

describe('a ready-made body', () => {
  it('goes as it is but for the model and the overrides, and its reply has defects', async () => {
    const { baseUrl, requests } = await serve((_, response) =>
      response.end(sse(chunk({ content: '<tool_call>{"name":"read"}' }, 'stop'), '[DONE]')),
    )
    const kept = {
      messages: [{ role: 'developer', content: 'Hi', name: null }],
      tools: [{ type: 'function', function: { name: 'read', strict: true } }],
      stream: true,
    }
    const request = requestOfBody('chat', { model: 'theirs', user: 'u', ...kept }, 'line 1')
    const exchange = await clientFor(baseUrl).send({
      ...request,
      extraBody: { user: null, seed: 1 },
    })
    expect(requests[0].body).toEqual({ model: 'model', seed: 1, ...kept })
    expect(findDefect(exchange).cause).toBe('leaked-tool-call')
  })
})
