import { describe, expect, it } from 'vitest'
import { createBackoff } from '../../src/client/backoff.ts'
import { outcomesOf, run } from '../support/run.ts'
import { isCompletion, json, proxy, serve, simulator } from '../support/servers.ts'
import { clientFor, connectTo, HELLO, read, sayOk, sse } from './support.ts'

const failureOf = async (status, message) => {
  const { baseUrl } = await serve((_, response) => json(response, { error: { message } }, status))
  return clientFor(baseUrl)
    .send(HELLO)
    .catch((error) => error)
}

describe('an error', () => {
  it.each([
    [502, 'upstream connection closed: Unterminated string starting at: line 1'],
    [500, 'APIConnectionError: Unterminated string starting at: line 1'],
    [504, 'Failed to parse input at pos 3'],
    [401, 'token does not match the expected JWT format'],
    [400, 'token does not match the expected JWT format'],
  ])('is no parser error as HTTP %i: %s', async (status, message) => {
    expect(await failureOf(status, message)).toMatchObject({ code: 'http-error', status })
  })

  it('is an outage inside a stream too, when it names such a status', async () => {
    const failing = (code) => read(sse({ error: { code, message: 'Extra data: line 1' } }))
    await expect(failing(502)).rejects.toMatchObject({ code: 'broken-stream' })
    expect((await failing(500)).parserError).toBe('Extra data: line 1')
  })

  it.each([
    'Trying to keep the first 15857 tokens when context the overflows.',
    'Cannot truncate prompt with n_keep (15028) >= n_ctx (7424)',
    'Context size has been exceeded.',
    'Input length (9000 tokens) exceeds the maximum allowed length (8000 tokens).',
  ])('is an overflow when it says: %s', async (message) => {
    expect((await failureOf(400, message)).code).toBe('context-overflow')
  })

  it("names the template's rule of one call a turn, and the way round it", async () => {
    const { message } = await failureOf(400, 'This model only supports single tool-calls at once!')
    expect(message).toMatch(/chat template refused.*"parallel_tool_calls":false/)
  })
})

describe('the waits between retries', () => {
  function waitsFor(status, retryAfter) {
    const next = createBackoff()
    const waits = []
    for (let wait = next(status, retryAfter); wait; wait = next(status, retryAfter))
      waits.push(wait)
    return waits.reduce((total, wait) => total + wait, 0) / 1000
  }

  it('add up to about a minute for a rate limit, and stay short for a loading server', () => {
    expect([waitsFor(429), waitsFor(429, '30'), waitsFor(429, '86400'), waitsFor(503)]).toEqual([
      61.25, 60, 60, 4.25,
    ])
  })
})

describe('a strict server', () => {
  const unsupported = (field, more = '') => ({
    error: {
      message: `Unsupported parameter: '${field}' is not supported with this model.${more}`,
    },
  })
  const openAi = (body) => {
    if ('max_tokens' in body)
      return unsupported('max_tokens', " Use 'max_completion_tokens' instead.")
    if (body.max_completion_tokens < 16) {
      const message =
        "Invalid 'max_completion_tokens': integer below minimum value. Expected a value >= 16, but got 8 instead."
      return { error: { message } }
    }
    const field = ['temperature', 'chat_template_kwargs'].find((name) => name in body)
    return field && unsupported(field)
  }
  const mistral = ({ seed }) =>
    seed && {
      object: 'error',
      message: { detail: [{ type: 'extra_forbidden', loc: ['body', 'seed'] }] },
    }
  const gemini = ({ seed }) =>
    seed && [{ error: { message: 'Unknown name "seed": Cannot find field.' } }]
  const quoting = (body) =>
    'temperature' in body && { detail: [{ msg: 'Not permitted', input: body }] }

  async function strict(refuse) {
    return proxy(await simulator(), (request, response) => {
      const refusal = isCompletion(request) && refuse(request.body)
      if (refusal) json(response, refusal, 400)
      return Boolean(refusal)
    })
  }

  it.each([
    [
      openAi,
      [
        'max_tokens goes as max_completion_tokens',
        'no output budget is under 16',
        'temperature is left out',
        'chat_template_kwargs is left out',
      ],
    ],
    [mistral, ['seed is left out']],
    [gemini, ['seed is left out']],
    [({ seed }) => seed && { error: { message: 'No.', param: 'seed' } }, ['seed is left out']],
    [quoting, ['temperature is left out']],
  ])(
    'is given what it takes, which is said once and recorded (%#)',
    async (refuse, adaptations) => {
      const { baseUrl } = await strict(refuse)
      const record = await run({ baseUrl, scenarios: 'TC-01', noThink: true })
      expect(outcomesOf(record)).toEqual(['pass'])
      expect(record.server.adaptations).toEqual(adaptations)
      expect(record.warnings).toEqual([expect.stringContaining(adaptations[0])])
    },
  )

  it.each([
    'max_completion_tokens is too large: 8192. This model supports at most 4096 completion tokens',
    'Error code: 400 - max_tokens: 8192 > 4096, which is the maximum for claude-3-haiku-20240307',
    '`max_tokens` must be less than or equal to `4,096`',
    'maxOutputTokens is 8192 but the supported range is from 1 (inclusive) to 4097 (exclusive)',
  ])('is asked for no more output than it takes: %s', async (message) => {
    const { baseUrl, requests } = await strict(
      ({ max_tokens }) => max_tokens > 4096 && { error: { message } },
    )
    const { cases } = await run({ baseUrl, scenarios: 'TC-01' })
    expect(cases).toMatchObject([
      { outcome: 'pass', warnings: [expect.stringContaining('none is over 4,096')] },
    ])
    expect(requests.filter(({ body }) => body?.max_tokens > 4096)).toHaveLength(1)
    expect(outcomesOf(await run({ baseUrl, scenarios: 'TC-01', maxTokens: 5000 }))).not.toEqual([
      'pass',
    ])
  })

  it('still gets a field that the user wrote', async () => {
    await expect(connectTo(await strict(gemini), { extraBody: { seed: 1 } })).rejects.toThrow(
      /seed/,
    )
  })

  it('gets no field that is null in --extra-body', async () => {
    const { baseUrl, requests } = await serve((_, response) => sayOk(response))
    const extraBody = { seed: null, chat_template_kwargs: { thinking: null } }
    await clientFor(baseUrl, { extraBody, noThink: true }).send(HELLO)
    expect(requests[0].body).not.toHaveProperty('seed')
    expect(requests[0].body.chat_template_kwargs).toEqual({ enable_thinking: false })
  })
})
