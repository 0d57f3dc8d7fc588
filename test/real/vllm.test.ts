import { rmSync } from 'node:fs'
import { request as httpRequest } from 'node:http'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, vi } from 'vitest'
import { BRIEF_THINKING_TOKENS } from '../../src/client/thinking-switch.ts'
import { connect } from '../../src/server/connect.ts'
import { resolveWithSuites } from '../../src/session/resolve-target.ts'
import { createProject } from '../support/project.ts'
import { serve } from '../support/servers.ts'
import { KEPT_RUNS } from './runs.ts'
import { startVllm } from './vllm-server.ts'

const baseline = join(KEPT_RUNS, 'vllm-preset.json')

const PRESET = '--preset upgrade --max-tokens 128 --drift-depths 512'

// The whole preset would take this one core about an hour and a half, so the runs take parts of it.
const SELECTION = '--scenarios TC-02 TC-10 canary-0 chat/answer chat/decimals short'.split(' ')
/** What tries the engine's own scheduler and cache. */
const OF_THE_ENGINE = 'cache batch decode depth burst leaving return'.split(' ')

vi.setConfig({ testTimeout: 3_600_000, hookTimeout: 3_600_000 })

let vllm: Awaited<ReturnType<typeof startVllm>>
beforeAll(async () => {
  vllm = await startVllm()
})
afterAll(() => vllm?.stop())

async function gate(baseUrl, ...flags) {
  const places = ['--base-url', baseUrl, '--baseline', baseline, '--output-dir', KEPT_RUNS]
  const { code, output } = await createProject().cli([...places, ...PRESET.split(' '), ...flags])
  console.log(output)
  return code
}

it('ends brief thinking by its thinking_token_budget', async () => {
  const { baseUrl } = vllm
  const extraBody = { chat_template_kwargs: { enable_thinking: true }, ignore_eos: true }
  const flags = { baseUrl, extraBody, noWarmup: true, timeout: 3000 }
  const { settings } = await resolveWithSuites({ name: 'default', flags }, process.cwd())
  const server = await connect({ settings, baseUrl, needsTools: false })
  const messages = [{ role: 'user' as const, content: 'Why is the sky blue?' }]
  const { request, reply } = await server.client
    .send({ messages, thinking: 'brief', maxTokens: BRIEF_THINKING_TOKENS + 6 })
    .finally(() => server.connection.close())
  console.log(reply)
  expect(request.thinking).toBe('brief')
  expect(reply.reasoning?.text).toMatch(/\w/)
  expect(reply.content).toMatch(/\w/)
})

it("passes the preset's cases of the scheduler and the cache", async () => {
  const places = ['--base-url', vllm.baseUrl, '--output-dir', KEPT_RUNS, '--json']
  const flags = [...places, ...PRESET.split(' '), '--scenarios', ...OF_THE_ENGINE]
  const { record, stderr } = await createProject().cli(flags)
  console.log(stderr)
  expect(record).toMatchObject({ status: 'complete', server: { engine: 'vllm' } })
  expect(record.cases.map(({ outcome }) => outcome)).toEqual(Array(8).fill('pass'))
})

it('records a baseline of the preset', async () => {
  rmSync(baseline, { force: true })
  expect(await gate(vllm.baseUrl, '--update', '--trials', '1', ...SELECTION)).toBe(0)
})

it('passes the same server', async () => {
  expect(await gate(vllm.baseUrl, ...SELECTION)).toBe(0)
})

it('finds the same probabilities on the next day, when the template writes another date', async () => {
  const { baseUrl } = await serve(({ path, method, body }, response) => {
    const kwargs = { ...body?.chat_template_kwargs, today: '1 Jan 2026' }
    const sent = body?.messages ? { ...body, chat_template_kwargs: kwargs } : body
    const headers = { 'content-type': 'application/json' }
    httpRequest(new URL(path, vllm.baseUrl), { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ).end(JSON.stringify(sent))
  })
  expect(await gate(baseUrl, '--scenarios', 'short')).toBe(0)
  expect(vllm.log()).toMatch(/POST \/v1\/completions/)
})
