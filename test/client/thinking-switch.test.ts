import { expect, it } from 'vitest'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import { ENGINES } from '../../src/server/engines.ts'
import { json, serve } from '../support/servers.ts'
import { chunk, clientFor, HELLO, sayOk, sse } from './support.ts'

const engine = (name) => ENGINES.find((one) => one.name === name)
const PROBE = { ...HELLO, thinking: 'brief', answerTokens: 40 }

/** What each request that the server got says of thinking, and its budget. */
const switchesOf = ({ requests }) =>
  requests.map(({ body }) => [
    body.thinking_token_budget ??
      body.thinking_budget_tokens ??
      body.chat_template_kwargs?.enable_thinking,
    body.max_tokens,
  ])

it.each([
  ['vllm', {}, [8, 200]],
  ['llama.cpp', {}, [8, 200]],
  ['sglang', { extraBody: { chat_template_kwargs: { enable_thinking: true } } }, [false, 200]],
  ['vllm', { noThink: true }, [false, 200]],
  ['vllm', { maxTokens: 1000 }, [8, 1000]],
])('keeps thinking brief on %s with %j', async (name, flags, sent) => {
  const server = await serve((_, response) => sayOk(response))
  await clientFor(server.baseUrl, flags, engine(name)).send(PROBE)
  expect(switchesOf(server)).toEqual([sent])
})

it('holds back the thinking of a ready-made body', async () => {
  const server = await serve((_, response) => sayOk(response))
  const request = requestOfBody('chat', { ...HELLO, max_tokens: 9, stream: true }, 'a body')
  await clientFor(server.baseUrl, {}, engine('vllm')).send({ ...request, thinking: 'brief' })
  expect(switchesOf(server)).toEqual([[8, 9]])
})

const REFUSAL = { error: { message: 'thinking_token_budget is set but cannot be used' } }

it.each([
  ['by its status', (response) => json(response, REFUSAL, 400)],
  ['in the stream', (response) => response.end(sse(REFUSAL))],
])('turns thinking off from then on when the cap is refused %s', async (_, refuse) => {
  const server = await serve(({ body }, response) =>
    body.thinking_token_budget ? refuse(response) : sayOk(response),
  )
  const client = clientFor(server.baseUrl, {}, engine('vllm'))
  await client.send(PROBE)
  expect((await client.send(PROBE)).request.thinking).toBe('off')
  expect(switchesOf(server).map(([sent]) => sent)).toEqual([8, false, false])
})

it('learns nothing from a request that is refused whatever its thinking', async () => {
  const server = await serve((_, response) => json(response, { error: { message: 'No.' } }, 400))
  const client = clientFor(server.baseUrl, {}, engine('vllm'))
  await expect(client.send(PROBE)).rejects.toThrow(/No\./)
  expect(client.complete(PROBE).thinking).toBe('brief')
})

it('gives the whole budget to a model that thinks whatever it is told', async () => {
  const reasoning = Array.from({ length: 200 }, (_, at) => at).join(' ')
  const server = await serve(({ body }, response) =>
    response.end(
      sse(
        chunk({ reasoning }),
        body.max_tokens < 1000 ? chunk({}, 'length') : chunk({ content: 'OK' }, 'stop'),
      ),
    ),
  )
  const client = clientFor(server.baseUrl, {}, engine('vllm'))
  expect((await client.send(PROBE)).reply.content).toBe('OK')
  await client.send(PROBE)
  expect(switchesOf(server)).toEqual([
    [8, 200],
    [false, 200],
    [false, 1000],
    [false, 1000],
  ])
})
