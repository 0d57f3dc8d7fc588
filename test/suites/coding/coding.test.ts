import { describe, expect, it } from 'vitest'
import { TASKS } from '../../../suites/coding/catalogue.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'

const coding = (server, flags = {}) =>
  run({ baseUrl: server.baseUrl, suites: ['coding'], ...flags })
const bodiesOf = ({ requests }) =>
  requests
    .filter(isCompletion)
    .map(({ body }) => body)
    .filter(({ messages }) => /coding agent/.test(messages[0].content))

/** The characters that a server which keeps only its last prompt has to prefill. */
function uncachedWithOneSlot(prompts) {
  return prompts.reduce((total, prompt, at) => {
    const last = prompts[at - 1] ?? []
    const from = prompt.findIndex((part, index) => part !== last[index])
    return total + (from < 0 ? 0 : prompt.slice(from).join('').length)
  }, 0)
}

describe('the coding suite', () => {
  it('fits a 16K window, and a simulator with another seed plays all of it', async () => {
    const record = await coding(await simulator({ contextSize: 16_384 }), { seed: 7 })
    expect(outcomesOf(record)).toEqual(TASKS.map(() => 'pass'))
  })

  it('skips what does not fit, and says what to change', async () => {
    const server = await simulator({ contextSize: 16_384 })
    const { cases } = await coding(server, {
      codingDifficulty: 5,
      scenarios: ['write-schema', 'recall-port'],
    })
    for (const { outcome, message } of cases) {
      expect(outcome).toBe('skipped')
      expect(message).toMatch(
        /needs about [\d,]+ tokens, and the window has 16,384.*--coding-difficulty/,
      )
    }
  })

  it('sweeps at under 1.5 times its longest prompt, even if only the last prompt is cached', {
    tags: 'slow',
  }, async () => {
    const server = await simulator({ contextSize: 32_768 })
    // As behind a gateway, which does not tell what kind of cache the engine has.
    const models = { data: [{ id: 'simulated', max_model_len: 32_768 }] }
    const recording = await proxy(
      server,
      ({ path }, response) => path === '/v1/models' && (json(response, models) ?? true),
    )
    const { cases } = await coding(recording, { contextPressureSweep: '0.3-1' })
    expect(cases.map(({ outcome }) => outcome)).toEqual(Array(25).fill('pass'))
    for (const { promptTokens, metrics } of cases) {
      expect(Math.abs(promptTokens / metrics.targetPromptTokens - 1)).toBeLessThan(0.01)
    }
    const longest = Math.max(...cases.map(({ promptTokens }) => promptTokens))
    expect(server.usage.promptTokens - server.usage.cachedTokens).toBeLessThan(1.5 * longest)
    const prompts = bodiesOf(recording).map(({ tools, messages }) =>
      [tools, ...messages].map((part) => JSON.stringify(part)),
    )
    expect(uncachedWithOneSlot(prompts)).toBeLessThan(
      1.5 * Math.max(...prompts.map((parts) => parts.join('').length)),
    )
  })

  it.each([0.1, 0.9])(
    'puts the needed fact at the depth %d, among near misses',
    async (codingDepth) => {
      const recording = await proxy(await simulator({ contextSize: 65_536 }))
      const record = await coding(recording, {
        scenarios: ['recall-port'],
        contextPressure: 0.8,
        codingDepth,
      })
      expect(outcomesOf(record)).toEqual(['pass'])
      const { messages } = bodiesOf(recording).at(-1)
      const [name, port] = JSON.parse(messages.at(-2).tool_calls[0].function.arguments)
        .content.trim()
        .split('=')
      const at = messages.findLastIndex(({ content }) =>
        content?.includes(`[${name}] listening on`),
      )
      expect(messages[at]).toMatchObject({
        role: 'tool',
        content: expect.stringContaining(`listening on 127.0.0.1:${port}`),
      })
      expect(at / messages.length).toBeCloseTo(codingDepth, 1)
      const alike = new RegExp(`\\[${name.replace(/\w+$/, '')}\\w+\\] listening`)
      expect(messages.filter(({ content }) => alike.test(content))).toHaveLength(4)
    },
  )

  it('plays a task with files under pressure and failing tools', async () => {
    const flags = {
      scenarios: ['recover-stale', 'follow-up'],
      contextPressure: 0.5,
      errorRate: 0.3,
    }
    expect(outcomesOf(await coding(await simulator({ contextSize: 32_768 }), flags))).toEqual([
      'pass',
      'pass',
    ])
  })
})
