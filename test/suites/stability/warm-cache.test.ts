import { describe, expect, it } from 'vitest'
import { run } from '../../support/run.ts'
import { isCompletion, json, proxy } from '../../support/servers.ts'
import { warehouse } from './support.ts'

async function warmCache(flags) {
  const server = flags.baseUrl ? {} : { simulator: true }
  const record = await run({
    cases: ['stability/warm-cache'],
    contextSize: 4096,
    ...server,
    ...flags,
  })
  return record.cases[0]
}

/** The simulator, with each whole reply changed by `edit`. */
async function edited(edit, faults = []) {
  const upstream = await warehouse({ faults })
  const { baseUrl } = await proxy(upstream, async (request, response) => {
    if (!isCompletion(request)) return false
    const url = `${upstream.baseUrl}/chat/completions`
    const reply = await (await fetch(url, { method: 'POST', body: request.raw })).json()
    edit(reply, request.body.messages.at(-1).content, request.body)
    json(response, reply)
    return true
  })
  return { baseUrl, noStream: true }
}

const shrug = (reply) => {
  reply.choices = [{ message: { content: 'I like trains.' }, finish_reason: 'stop' }]
}
const cachedOf = ({ usage }) => usage.prompt_tokens_details.cached_tokens

describe('the warm cache case', () => {
  it('passes a healthy server, and prefills its prefix of over 13K tokens once', async () => {
    const { outcome, warnings, metrics, totals } = await warmCache({ contextSize: 32_768 })
    expect([outcome, warnings]).toEqual(['pass', []])
    expect(metrics.prefixTokens).toBeGreaterThan(13 * 1024)
    expect(totals.promptTokens - totals.cachedTokens).toBeLessThan(metrics.prefixTokens * 1.4)
  })

  it.each([2048, 8192])('fits a window of %i tokens', async (contextSize) => {
    expect((await warmCache({ contextSize })).outcome).toBe('pass')
  })

  it.each([
    ['mtp-cache', 'leaked-tool-call', /cache hit breaks the reply: 4 of 4 .* cold, and 0 of 14/],
    ['mtp-cache-after', 'leaked-tool-call', /cache goes bad: 12 of 12 .* 4 of 12 after/],
    ['cache-corrupts', 'wrong-behaviour', /cache goes bad: 12 of 12 .* 0 of 12 after/],
    ['leak-after=35', 'leaked-tool-call', /fail cold too, so it is not the cache/],
    ['nan-after-long=1', 'degenerate-output', /got nonsense/],
  ])('finds the fault %s', async (fault, cause, message) => {
    const result = await warmCache({
      fault: [fault],
      contextSize: /long/.test(fault) ? 16_384 : 8192,
    })
    expect([result.cause, result.message]).toEqual([cause, expect.stringMatching(message)])
  })

  it('does not blame the server for a model that fails cold and warm alike', async () => {
    const { outcome, message, totals, metrics } = await warmCache(
      await edited((reply) => reply.usage.prompt_tokens > 1000 && shrug(reply)),
    )
    expect([outcome, message]).toEqual(['skipped', expect.stringMatching(/cold as well as warm/)])
    expect(totals.promptTokens - totals.cachedTokens).toBeLessThan(metrics.prefixTokens * 2 + 4000)
  })

  it.each([
    [/Which order/, 'pass'],
    [/get_order/, 'skipped'],
  ])('needs a model to pass half of the probes: failing %s gives %s', async (beyond, outcome) => {
    const weak = (reply, asked) => beyond.test(asked) && shrug(reply)
    expect((await warmCache(await edited(weak))).outcome).toBe(outcome)
  })

  it('lets a cache hit change the wording, or tip one borderline answer', async () => {
    const server = await edited((reply, asked) => {
      const [{ message }] = reply.choices
      if (cachedOf(reply) < 1000) return
      if (/shelf A/.test(asked)) shrug(reply)
      else message.content = `Certainly! ${message.content ?? ''}`
    })
    expect((await warmCache(server)).outcome).toBe('pass')
  })

  it("takes the server's metrics as proof of a hit, and cannot tell without any", async () => {
    const uncounted = ({ usage }) => delete usage.prompt_tokens_details
    expect((await warmCache(await edited(uncounted))).outcome).toBe('pass')
    const { outcome, message } = await warmCache(await edited(uncounted, ['no-metrics']))
    expect([outcome, message]).toEqual(['skipped', expect.stringMatching(/could not tell.*proves/)])
  })

  it('stops early on a server that does not cache', async () => {
    const { message, totals } = await warmCache({ extraBody: { cache_prompt: false } })
    expect(message).toMatch(/could not tell.*did not reuse the prefix/)
    expect(totals.promptTokens).toBeLessThan(5 * 2560)
  })

  it.each([
    [0.6, 'pass'],
    [1, 'skipped'],
  ])('blames no reply when others evict %d of its long prompts', async (share, outcome) => {
    let sent = 0
    const server = await edited(({ usage }) => {
      const isEvicted = usage.prompt_tokens > 1000 && sent++ % 10 < share * 10
      if (isEvicted) usage.prompt_tokens_details.cached_tokens = 0
    })
    const result = await warmCache(server)
    expect([result.outcome, result.byChance]).toEqual([outcome, outcome === 'skipped' || undefined])
  })

  it('spends little on word salad that would run to the end of any budget', async () => {
    const server = await edited((reply, _, { max_tokens: budget }) => {
      if (reply.usage.prompt_tokens < 1000) return
      reply.choices = [{ message: { content: 'over pale the of' }, finish_reason: 'length' }]
      reply.usage.completion_tokens = budget
    })
    const { outcome, totals } = await warmCache({ ...server, contextSize: 32_768 })
    expect(outcome).toBe('skipped')
    expect(totals.completionTokens).toBeLessThan(2000)
  })

  it('reports a prefix that the server cut as an error', async () => {
    const { cause } = await warmCache({ fault: ['silent-truncation=2000'] })
    expect(cause).toBe('prompt-truncated')
  })
})
