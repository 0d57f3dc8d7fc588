import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { config, createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

const baseline = join(KEPT_RUNS, 'granite-preset.json')

/** Four slots with a window of 4,096 tokens each. */
const SLOTS = ['-np', '4', '-c', '16384']

vi.setConfig({ testTimeout: 3 * 3_600_000 })

/** Starts a fresh server with Granite's own template, and runs `npx vitest --project granite` on it. */
async function run(settings, serverArgs = [], ...vitestArgs) {
  const args = [...SLOTS, ...serverArgs]
  const model = modelFile('granite', 'F16')
  const server = await startLlamaServer({ model, template: null, args })
  onTestFinished(server.stop)
  const granite = { baseUrl: server.baseUrl, outputDir: KEPT_RUNS, maxTokens: 512, ...settings }
  const project = createProject({ 'vitest.config.ts': config({ targets: { granite } }) })
  const { code, output } = await project.vitest(['run', '--project', 'granite', ...vitestArgs])
  await server.stop()
  console.log(output)
  const [, id] = /real-runs\/(\d{8}-[\w-]+)/.exec(output)
  return { code, record: JSON.parse(readFileSync(join(KEPT_RUNS, id, 'record.json'), 'utf8')) }
}

const gate = (...args) => run({ preset: 'upgrade', baseline }, ...args)

it('records a baseline of the whole preset', async () => {
  rmSync(baseline, { force: true })
  const { code, record } = await gate([], '-u')
  expect(record).toMatchObject({ simulated: false, server: { engine: 'llama.cpp' } })
  expect(code).toBe(0)
})

it('passes the same server after a restart', async () => {
  const { code, record } = await gate()
  expect(record.gate).toMatchObject({ verdict: 'pass', regressions: [] })
  expect(code).toBe(0)
})

it('stops a 4-bit KV cache', async () => {
  const { code, record } = await gate(['-ctk', 'q4_0', '-ctv', 'q4_0'])
  expect(record.gate.verdict).toBe('regressed')
  expect(code).toBe(1)
})

it('scores the core scenarios on four slots as it does one at a time', async () => {
  const together = await run({ short: true })
  const alone = await run({ short: true, parallel: 1 })
  // A batch changes the arithmetic a little, which can turn a case that was close.
  expect(Math.abs(together.record.score - alone.record.score)).toBeLessThan(15)
})
