import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createRandom } from '../../../src/random.ts'
import { createProject } from '../../support/project.ts'
import { run } from '../../support/run.ts'
import { isCompletion, json, proxy, serve, simulator } from '../../support/servers.ts'

/**
 * An engine that we do not know: standard fields only, no cache switch, and no way to continue a
 * reply. `tilt` moves its logits, and `edit` has the last word on a reply.
 */
async function plainServer({ tilt = () => 0, count = (text) => text.length >> 2, edit } = {}) {
  const seen = new Set()
  return serve((request, response) => {
    if (!isCompletion(request)) return json(response, { data: [{ id: 'm', max_model_len: 4096 }] })
    const {
      messages,
      max_completion_tokens,
      max_tokens = max_completion_tokens,
      top_logprobs,
    } = request.body
    const prompt = messages.map(({ content }) => content).join('\n')
    const strength = tilt({ hit: seen.has(prompt) && prompt.length > 200 })
    seen.add(prompt)
    const random = createRandom(prompt)
    const content = Array.from({ length: max_tokens }, () => {
      const weights = [0, 1, 2, 3, 4].map((rank) =>
        Math.exp(-rank - random.float() / 2 + (rank % 2) * strength),
      )
      const total = weights.reduce((a, b) => a + b)
      const top = random
        .shuffle([' a', ' b', ' c', ' d', ' e'])
        .map((token, rank) => ({ token, logprob: Math.log(weights[rank] / total) }))
      return { ...top[0], top_logprobs: top.slice(0, top_logprobs) }
    })
    const message = {
      role: 'assistant',
      content: content
        .map(({ token }) => token)
        .join('')
        .trim(),
    }
    const choice = { index: 0, message, logprobs: { content }, finish_reason: 'length' }
    const usage = { prompt_tokens: count(prompt), completion_tokens: max_tokens }
    const body = { choices: [choice], usage }
    if (!edit?.(body, request.body, response)) json(response, body)
  })
}

const drift = async (server, flags) =>
  (await run({ baseUrl: (await plainServer(server)).baseUrl, suites: ['drift'], ...flags })).cases

async function againstBaseline(before, after, scenario = 'short') {
  const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
  await drift(before, { baseline, scenarios: [scenario], update: true })
  return (await drift(after, { baseline, scenarios: [scenario] }))[0]
}

it('finds damage on a cache hit with no switch for the cache, and blames nothing else', async () => {
  const scenarios = ['cache', 'batch', 'decode']
  const cases = await drift({ tilt: ({ hit }) => (hit ? 0.5 : 0) }, { scenarios })
  expect(cases.map(({ outcome }) => outcome)).toEqual(['fail', 'pass', 'skipped'])
})

it('skips the cache when no hit can be proved', async () => {
  const [result] = await drift({}, { scenarios: ['cache'] })
  expect(result).toMatchObject({ outcome: 'skipped', byChance: true })
})

it("proves a hit by vLLM's counters, with blocks larger than the usual prompt", async () => {
  async function withoutCounts(options) {
    const upstream = await simulator({ cacheBlockSize: 4176, ...options })
    const { baseUrl } = await proxy(upstream, async (request, response) => {
      if (!isCompletion(request) || request.body.stream) return false
      const url = new URL(request.path, upstream.baseUrl)
      const body = await (await fetch(url, { method: 'POST', body: request.raw })).json()
      delete body.usage.prompt_tokens_details
      json(response, body)
      return true
    })
    return (await run({ baseUrl, suites: ['drift'], scenarios: ['cache'], noWarmup: true }))
      .cases[0].outcome
  }
  expect(await withoutCounts({})).toBe('pass')
  expect(await withoutCounts({ faults: ['kl-cached=0.1'] })).toBe('fail')
  expect(await withoutCounts({ contextSize: 4096 })).toBe('skipped')
})

it.each(['max_tokens', 'temperature'])('works on a server that refuses %s', async (field) => {
  const edit = (_body, sent, response) => {
    if (field in sent) json(response, { error: `Unsupported parameter: '${field}'` }, 400)
    return field in sent
  }
  expect((await againstBaseline({ edit }, { edit })).outcome).toBe('pass')
  const damaged = await againstBaseline({ edit }, { edit, tilt: () => 0.5 })
  expect(damaged.cause).toBe('changed-probabilities')
})

it('tells another tokenizer from other numerics', async () => {
  const result = await againstBaseline({}, { tilt: () => 0.5, count: (text) => text.length >> 1 })
  expect(result.message).toMatch(/^the tokenizer changed/)
})

it('works at depth on a server that counts no tokens and allows five alternatives', async () => {
  const edit = (body, { top_logprobs }, response) => {
    delete body.usage
    if (top_logprobs > 5) json(response, { error: 'top_logprobs must be at most 5' }, 400)
    return top_logprobs > 5
  }
  const result = await againstBaseline({ edit }, { edit, tilt: () => 0.5 }, 'depth-2k')
  expect(result.cause).toBe('changed-probabilities')
})

it('turns thinking off for a model that gives no logprobs while it thinks', async () => {
  const edit = ({ choices: [choice] }, { chat_template_kwargs }) => {
    if (chat_template_kwargs?.enable_thinking === false) return
    Object.assign(choice, { logprobs: null, message: { content: null, reasoning: 'Okay,' } })
  }
  const result = await againstBaseline({ edit }, { edit, tilt: () => 0.5 })
  expect(result.cause).toBe('changed-probabilities')
})

it('passes no case whose logprobs are all zero', async () => {
  const edit = ({ choices }) => {
    for (const position of choices[0].logprobs.content) {
      for (const entry of [position, ...position.top_logprobs]) entry.logprob = 0
    }
  }
  const cases = await drift({ edit }, {})
  expect(new Set(cases.map(({ outcome }) => outcome))).toEqual(new Set(['skipped']))
})

it("reads Python's refusal to write NaN as the NaN that it is", async () => {
  const edit = (_body, { logprobs }, response) => {
    const error = { message: 'Out of range float values are not JSON compliant: nan' }
    if (logprobs) json(response, { error }, 400)
    return logprobs
  }
  expect((await drift({ edit }, { scenarios: ['short'] }))[0].cause).toBe('degenerate-output')
})
