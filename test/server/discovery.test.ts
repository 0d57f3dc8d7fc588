import { describe, expect, it } from 'vitest'
import { chunk, connectTo, HELLO, sayOk, sse } from '../client/support.ts'
import { run } from '../support/run.ts'
import { isCompletion, json, serve } from '../support/servers.ts'

const models = (...entries) => ({ data: entries.map((entry) => ({ id: 'm', ...entry })) })

/** Each engine's routes, as far as discovery and counting read them. Every prompt counts 20. */
const ENGINES = {
  vllm: {
    '/v1/models': models({ owned_by: 'vllm', max_model_len: 4096, root: 'org/weights' }),
    '/version': { version: '1.2' },
    '/tokenize': { count: 20 },
  },
  'llama.cpp': {
    '/v1/models': models({ owned_by: 'llamacpp', meta: { n_ctx_train: 8192 } }),
    '/props': { build_info: '1.2', default_generation_settings: { n_ctx: 4096 } },
    '/apply-template': { prompt: 'rendered' },
    '/tokenize': ({ content, add_special }) => ({
      tokens: Array(content && add_special ? 20 : 0).fill(1),
    }),
  },
  sglang: {
    '/v1/models': models({ owned_by: 'sglang', max_model_len: 4096 }),
    '/get_server_info': { version: '1.2', tool_call_parser: 'qwen', api_key: 'sk-launch-secret' },
    '/tokenize': { count: 20 },
  },
  ollama: {
    '/v1/models': models({ id: 'm:latest', owned_by: 'library' }),
    '/api/version': { version: '1.2' },
    '/api/ps': (_, loaded) => ({
      models: loaded ? [{ name: 'm:latest', context_length: 4096 }] : [],
    }),
  },
  litellm: {
    '/v1/models': models({ owned_by: 'openai' }),
    '/health/readiness': { status: 'healthy' },
    '/health/readiness/details': { litellm_version: '1.2' },
    '/model_group/info': { data: [{ model_group: 'm', max_input_tokens: 4096 }] },
  },
}

function fake(routes, complete = (response) => sayOk(response)) {
  let loaded = false
  return serve((request, response) => {
    const route = routes[request.path]
    if (route)
      return json(response, typeof route === 'function' ? route(request.body, loaded) : route)
    if (!isCompletion(request)) return json(response, { detail: 'Not Found' }, 404)
    loaded = true
    return complete(response)
  })
}

describe('discovery', () => {
  it.each([
    ['vllm', 'tokenizer'],
    ['llama.cpp', 'tokenizer'],
    ['sglang', 'tokenizer'],
    ['ollama', 'usage'],
    ['litellm', 'usage'],
  ])('knows %s, its version and its window, and counts by %s', async (engine, method) => {
    const { facts, tokens } = await connectTo(await fake(ENGINES[engine]))
    expect(facts).toMatchObject({ engine, version: '1.2', contextSize: 4096 })
    expect(JSON.stringify(facts)).not.toContain('sk-launch')
    expect([await tokens.method(), await tokens.count(HELLO)]).toEqual([method, 20])
  })

  it.each([
    ['gives no tokens', { tokens: [] }],
    ['disagrees with a served request', { count: 9 }],
  ])('does not trust a tokenizer route that %s', async (_, answer) => {
    const { tokens } = await connectTo(await fake({ ...ENGINES.vllm, '/tokenize': answer }))
    expect([await tokens.method(), await tokens.count(HELLO)]).toEqual(['usage', 20])
  })

  /** A server whose template takes four tokens a message, and whose route counts by `count`. */
  const counting = (count, reports = () => true) =>
    serve(({ path, body }, response) => {
      if (path === '/v1/models') return json(response, models({ owned_by: 'other' }))
      if (path === '/tokenize') return json(response, { count: count(body.messages.length) })
      if (!body) return json(response, {}, 404)
      sayOk(response, reports(body) ? { prompt_tokens: 20 + 4 * body.messages.length } : null)
    })

  it.each([
    ['a few tokens once', (messages) => 17 + 4 * messages, 'tokenizer'],
    ['the template around each message', () => 20, 'usage'],
  ])('tells a tokenizer route that misses %s', async (_, count, method) => {
    const { tokens } = await connectTo(await counting(count))
    expect(await tokens.method()).toBe(method)
  })

  it('counts by whole replies where streams have no usage, and asks twice only once', async () => {
    const server = await counting(
      () => 0,
      ({ stream }) => !stream,
    )
    const { tokens } = await connectTo(server)
    expect([await tokens.count(HELLO), await tokens.count(HELLO)]).toEqual([24, 24])
    const streamed = server.requests.filter(isCompletion).map(({ body }) => body.stream)
    expect(streamed).toEqual([true, true, false, false])
  })

  it.each([
    ["another model's", models({ id: 'a', max_model_len: 4096 }, { id: 'b' })],
    ['zero', models({ max_model_len: 0 })],
  ])('takes no window that is %s', async (_, listing) => {
    const { facts } = await connectTo(await fake({ '/v1/models': listing }), { model: 'm' })
    expect(facts.contextSize).toBeNull()
  })

  it('counts a Messages prompt on the route of that API', async () => {
    const routes = { ...ENGINES.vllm, '/v1/messages/count_tokens': { input_tokens: 31 } }
    const { tokens } = await connectTo(await fake(routes), { api: 'messages', noWarmup: true })
    expect(await tokens.count(HELLO)).toBe(31)
  })

  it('warns of a llama.cpp template that has no place for tools', async () => {
    const props = { chat_template_caps: { supports_tools: false } }
    const { warnings } = await connectTo(await fake({ ...ENGINES['llama.cpp'], '/props': props }))
    expect(warnings).toEqual([expect.stringContaining('--chat-template-file')])
  })

  it("takes Ollama's zero cached tokens for unknown", async () => {
    const usage = { prompt_tokens: 20, prompt_tokens_details: { cached_tokens: 0 } }
    const { client } = await connectTo(await fake(ENGINES.ollama, (to) => sayOk(to, usage)))
    expect((await client.send(HELLO)).reply.usage.cachedTokens).toBeNull()
  })

  it('gets by with only the chat route when the model is named', async () => {
    const { facts } = await connectTo(await fake({}), { model: 'm' })
    expect(facts).toMatchObject({ engine: 'unknown', model: 'm', contextSize: null })
  })
})

describe('a request', () => {
  it.each([
    ['vllm', 'cache_salt nonce cache_salt'],
    ['llama.cpp', 'cache_prompt nonce cache_prompt'],
    ['sglang', 'cache_salt nonce nonce'],
    ['ollama', 'nonce nonce nonce'],
  ])('to %s is made cold on chat, messages and responses by %s', async (engine, expected) => {
    const { client } = await connectTo(await fake(ENGINES[engine]), { cache: 'cold' })
    const ways = ['chat', 'messages', 'responses'].map((api) => {
      const { extraBody, messages } = client.complete({ ...HELLO, api })
      return /^\[\d+\] /.test(messages[0].content) ? 'nonce' : Object.keys(extraBody).join()
    })
    expect(ways.join(' ')).toBe(expected)
  })

  it.each([
    ['vllm', 'reasoning', ['reasoning']],
    ['llama.cpp', 'reasoning_content', ['reasoning_content']],
    ['litellm', 'reasoning_content', ['reasoning', 'reasoning_content']],
  ])('to %s echoes reasoning that came as %s under %j', async (engine, field, names) => {
    const body = sse(chunk({ [field]: 'Hm.', content: 'OK' }, 'stop'))
    const server = await fake(ENGINES[engine], (response) => response.end(body))
    const { client } = await connectTo(server)
    const { content, reasoning } = (await client.send(HELLO)).reply
    await client.send({ messages: [...HELLO.messages, { role: 'assistant', content, reasoning }] })
    expect(server.requests.at(-1).body.messages[1]).toEqual({
      role: 'assistant',
      content: 'OK',
      ...Object.fromEntries(names.map((name) => [name, 'Hm.'])),
    })
  })
})

describe('a server that cannot be tested gives one message, and no score', () => {
  const always = (status, body) => serve((_, response) => json(response, body, status))
  const refusing = (engine, status, message) =>
    fake(ENGINES[engine], (response) => json(response, { error: { message } }, status))
  const down = async () => {
    const server = await fake({})
    server.close()
    return server
  }

  it.each([
    ['is down', down, 'unreachable', /ECONNREFUSED.*Start the server/],
    ['fails without a key', () => always(500, { error: 'Internal' }), 'http-error', /--api-key/],
    [
      'has another key',
      () => always(400, { error: 'No connected db.' }),
      'http-error',
      /--api-key/,
    ],
    ['wants a key', () => always(401, { error: 'Unauthorized' }), 'http-error', /--api-key/],
    [
      'is loading',
      () => always(503, { error: { message: 'Loading model' } }),
      'http-error',
      /--wait/,
    ],
    [
      'is a web page',
      () => serve((_, response) => response.end('<html>')),
      'http-error',
      /HTML page/,
    ],
    ['has no model', () => always(200, models()), 'http-error', /lists no model/],
    ['has several models', () => always(200, models({}, { id: 'n' })), 'usage', /--model: m, n/],
    [
      'is vLLM without a parser',
      () => refusing('vllm', 400, '"auto" tool choice requires --enable-auto-tool-choice'),
      'http-error',
      /Restart vLLM with/,
    ],
    [
      'is llama.cpp without --jinja',
      () => refusing('llama.cpp', 500, 'tools param requires --jinja flag'),
      'http-error',
      /Restart llama-server with --jinja/,
    ],
    [
      'is SGLang without a parser',
      () => fake({ ...ENGINES.sglang, '/server_info': { tool_call_parser: null } }),
      'http-error',
      /Restart SGLang with/,
    ],
  ])('when it %s', async (_, start, cause, message) => {
    const record = await run({ baseUrl: (await start()).baseUrl, scenarios: 'TC-01' })
    expect(record.setupFailure).toEqual({ cause, message: expect.stringMatching(message) })
    expect(record.score).toBeNull()
  })

  it('when the model is misspelt', async () => {
    const server = await fake({
      ...ENGINES.vllm,
      '/v1/models': models({ id: 'qwen', owned_by: 'vllm' }),
    })
    await expect(connectTo(server, { model: 'qwne' })).rejects.toThrow(/Did you mean qwen\?/)
  })
})
