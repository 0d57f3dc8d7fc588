import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createRandom } from '../../../src/random.ts'
import { exitCodeOf } from '../../../src/run/exit-code.ts'
import { createProject } from '../../support/project.ts'
import { run } from '../../support/run.ts'
import { json, serve } from '../../support/servers.ts'

/**
 * A server in vLLM's manner whose template opens with `head`. A word is a token, and the first `stock`
 * of a reply are certain. `tilt` moves the logits, and `lacks` names a route or a field that it has not.
 */
function templatedServer({ head = 'Today is 9 Mar 2025.', stock = 0, tilt = 0, lacks = '' }) {
  function oddsAfter(text, certain = false) {
    const random = createRandom(text)
    const weights = [0, 1, 2, 3, 4].map((rank) =>
      Math.exp(-rank * (certain ? 20 : 1) - random.float() / 2 + (rank % 2) * tilt),
    )
    const total = weights.reduce((a, b) => a + b)
    return weights.map((weight, rank) => ({
      token: ` w${rank}`,
      logprob: Math.log(weight / total),
    }))
  }
  return serve(({ path, body }, response) => {
    if (path === '/v1/models') return json(response, { data: [{ id: 'm', max_model_len: 4096 }] })
    if (!path.endsWith('completions') || path === lacks) return json(response, {}, 404)
    if (lacks in body) return json(response, { error: `unknown field ${lacks}` }, 400)
    const turns = body.messages?.map(({ role, content }) => `<${role}> ${content} <end>`)
    const prompt = body.prompt ?? `${head} ${turns.join(' ')} <assistant>`
    const words = prompt.split(/(?= )/)
    const tops = Array.from({ length: body.max_tokens }, (_, at) =>
      oddsAfter(prompt + at, at < stock),
    )
    const text = ' w0'.repeat(tops.length)
    const scored = body.prompt_logprobs && {
      prompt_token_ids: words.map(() => 9),
      prompt_logprobs: words.map((word, at) => {
        const odds = oddsAfter(words.slice(0, at).join(''))
        const entries = odds.map(({ token, logprob }) => ({ decoded_token: token, logprob }))
        return { ...entries, 9: { decoded_token: word, logprob: -30 } }
      }),
    }
    const usage = { prompt_tokens: words.length, completion_tokens: tops.length }
    if (body.prompt) {
      const logprobs = {
        tokens: tops.map(([best]) => best.token),
        token_logprobs: tops.map(([best]) => best.logprob),
        top_logprobs: tops.map((top) => Object.fromEntries(top.map((one) => Object.values(one)))),
      }
      return json(response, {
        choices: [{ text, logprobs, finish_reason: 'length', ...scored }],
        usage,
      })
    }
    const logprobs = { content: tops.map((top) => ({ ...top[0], top_logprobs: top })) }
    const choices = [{ message: { content: text }, logprobs, finish_reason: 'length' }]
    json(response, { choices, usage, ...scored, prompt_text: body.return_prompt_text && prompt })
  })
}

/** Records a baseline, and gives what gates another server by it. */
async function recorded(before, scenario = 'short') {
  const baseline = join(createProject({}, { bare: true }).dir, 'baseline.json')
  async function drift(server, update = false) {
    const { baseUrl } = await templatedServer(server)
    const flags = { suites: ['drift'], scenarios: [scenario], driftDepths: [512] }
    const record = await run({ ...flags, baseUrl, baseline, update })
    return { ...record.cases[0], code: exitCodeOf(record) }
  }
  expect((await drift(before, true)).outcome).toBe('pass')
  return Object.assign((after) => drift({ ...before, ...after }), { baseline })
}

it.each([
  ['Today is 9 Mar 2025.', 'Today is 10 Mar 2025.'],
  ['Current date: 2025-12-31', 'Current date: 2026-01-01'],
  ['It is Friday, May 30, 2025 09:15.', 'It is Sunday, June 1, 2025 17:40.'],
])("sends the baseline's date to a template that writes %j", async (head, later) => {
  const gate = await recorded({ head }, 'depth-512')
  expect(await gate({ head: later })).toMatchObject({ code: 0, metrics: { kl: 0 } })
  expect(await gate({ head: later, tilt: 0.5 })).toMatchObject({
    code: 1,
    cause: 'changed-probabilities',
  })
})

it('blames no numerics when the date has changed and the old one cannot be sent', async () => {
  const gate = await recorded({ lacks: '/v1/completions' })
  expect(await gate({ head: 'Today is 10 Mar 2025.', tilt: 0.5 })).toMatchObject({
    outcome: 'skipped',
    byChance: true,
    message: expect.stringMatching(/writes the day's date/),
  })
})

it('asks for a new baseline when an old one cannot tell which date it read', async () => {
  const gate = await recorded({})
  writeFileSync(gate.baseline, readFileSync(gate.baseline, 'utf8').replace('"template"', '"other"'))
  const result = await gate({ head: new Date().toISOString().slice(0, 10), tilt: 0.5 })
  expect(result.message).toMatch(/Record the baseline again/)
})

it('names a change of template that keeps its length', async () => {
  const gate = await recorded({ head: 'Be kind.' })
  const { cause, message } = await gate({ head: 'Be brief.', tilt: 0.5 })
  expect(cause).toBe('changed-prompt')
  expect(message).toMatch(/template changed: it added "brief" and it removed "kind"/)
})

it('reads on past a stock opening', async () => {
  const gate = await recorded({ stock: 12, lacks: 'prompt_logprobs' })
  expect((await gate({})).code).toBe(0)
  expect((await gate({ tilt: 0.5 })).cause).toBe('changed-probabilities')
})

it('scores a fixed text for a model whose replies never differ, on a later day too', {
  tags: 'slow',
}, async () => {
  const gate = await recorded({ stock: 1000 })
  const head = 'Today is 10 Mar 2025.'
  expect(await gate({ head })).toMatchObject({ code: 0, metrics: { kl: 0, positions: 96 } })
  expect((await gate({ head, tilt: 0.5 })).cause).toBe('changed-probabilities')
})
