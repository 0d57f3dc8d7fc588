import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { config, createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

const baseline = join(KEPT_RUNS, 'granite.json')

const granite = {
  scenarios: ['TC-01', 'TC-02'],
  contextPressureSweep: '0.2-0.3',
  sweepSteps: 2,
  maxTokens: 64,
  baseline,
  outputDir: KEPT_RUNS,
}

/** Starts a fresh server with Granite's own template, and runs `npx vitest --project` on it. */
async function mainJob(serverArgs, ...vitestArgs) {
  const server = await startLlamaServer({
    ...{ build: 'native', model: modelFile('granite'), template: null },
    args: serverArgs,
  })
  onTestFinished(server.stop)
  const targets = { granite: { ...granite, baseUrl: server.baseUrl } }
  const project = createProject({ 'vitest.config.ts': config({ targets }) })
  const { code, output } = await project.vitest(['run', '--project', 'granite', ...vitestArgs])
  console.log(output)
  const [, id] = /real-runs\/(\d{8}-[\w-]+)/.exec(output)
  return { code, record: JSON.parse(readFileSync(join(KEPT_RUNS, id, 'record.json'), 'utf8')) }
}

it('records a baseline of a sweep', async () => {
  rmSync(baseline, { force: true })
  const { code, record } = await mainJob([], '-u')
  expect(record).toMatchObject({ simulated: false, server: { engine: 'llama.cpp' } })
  expect(new Set(record.cases.map(({ pressure }) => pressure))).toEqual(new Set([0.2, 0.3]))
  // Only cases that pass here can show a loss later.
  expect(record.score).toBeGreaterThanOrEqual(50)
  expect(code).toBe(0)
})

it('passes the same server after a restart', async () => {
  const { code, record } = await mainJob([])
  expect(record.gate).toMatchObject({ verdict: 'pass', regressions: [] })
  expect(code).toBe(0)
})

it('stops a 4-bit KV cache', async () => {
  const { code, record } = await mainJob(['-ctk', 'q4_0', '-ctv', 'q4_0'])
  expect(record.gate.verdict).toBe('regressed')
  expect(code).toBe(1)
})
