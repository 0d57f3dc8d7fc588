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

/** One core prefills about 100 tokens a second, so the baseline has only a sample of the preset. */
const SELECTION = '--scenarios TC-01 TC-10 canary-0 chat/answer chat/decimals short'.split(' ')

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

it('measures every case of the whole preset', { timeout: 2 * 3_600_000 }, async () => {
  const places = ['--base-url', vllm.baseUrl, '--output-dir', KEPT_RUNS, '--json']
  const { record, stderr } = await createProject().cli([...places, ...PRESET.split(' ')])
  console.log(stderr)
  expect(record).toMatchObject({ status: 'complete', server: { engine: 'vllm' } })
  const outcomeOf = (id) => record.cases.find((result) => result.id === `${id}#1`).outcome
  const ofTheEngine = ['drift/cache', 'drift/batch', 'agents/burst', 'agents/leaving']
  expect(ofTheEngine.map(outcomeOf)).toEqual(['pass', 'pass', 'pass', 'pass'])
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
