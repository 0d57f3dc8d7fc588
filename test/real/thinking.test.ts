import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { run } from '../support/run.ts'
import { KEPT_RUNS } from './runs.ts'

let server

beforeAll(async () => {
  const model = modelFile('SmolLM3', 'Q4_0')
  server = await startLlamaServer({ build: 'native', model, template: null })
})
afterAll(() => server?.stop())

/** Runs one case, and gives its result with what the model first said. */
async function runCase(flags) {
  const { cases, folder } = await run({
    ...{ baseUrl: server.baseUrl, noWarmup: true, maxTokens: 600, outputDir: KEPT_RUNS },
    ...flags,
  })
  const { entries } = JSON.parse(readFileSync(join(folder, cases[0].transcript), 'utf8'))
  return { ...cases[0], said: entries.find(({ role }) => role === 'assistant') }
}

it.each([
  ['protocol', 'chat/reasoning'],
  ['protocol', 'chat/reasoning-replay'],
  ['tool-calls', 'TC-01'],
  ['tool-calls', 'TC-10'],
  ['tool-calls', 'TC-11'],
])(
  'keeps thinking apart from the answer, and names a leak, in %s %s',
  async (suites, scenarios) => {
    const { outcome, cause, said } = await runCase({ suites, scenarios })
    expect(outcome).not.toBe('error')
    expect(said.reasoning.text).toMatch(/\w/)
    expect(said.content).not.toMatch(/<\/?think>/)
    // SmolLM3's own template renders no calls, so llama.cpp builds no parser for them.
    expect(cause === 'leaked-tool-call').toBe(/<tool_call>|"arguments":/.test(said.content))
  },
)
