import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { BROKEN_TEMPLATE } from '../live/gate-run.ts'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { CLI, start } from '../support/project.ts'
import { runMcpAgent } from './mcp-agent.ts'
import { KEPT_RUNS } from './runs.ts'

const log = join(KEPT_RUNS, 'agent.jsonl')
const baseline = join(KEPT_RUNS, 'agent-baseline.json')

async function granite(options = {}) {
  const server = await startLlamaServer({ model: modelFile('granite'), template: null, ...options })
  onTestFinished(server.stop)
  return server.baseUrl
}

const command = (...args) => start(process.execPath, [CLI, ...args], {})

async function gate(baseUrl, ...flags) {
  const { code, record, stderr } = await command(
    ...['--base-url', baseUrl, '--replay', log, '--baseline', baseline],
    ...['--output-dir', KEPT_RUNS, '--json', ...flags],
  ).done
  console.log(stderr)
  return { code, verdict: record?.gate?.verdict }
}

it("records the AI SDK's tool loop with the tools of an MCP server", async () => {
  rmSync(log, { force: true })
  const { child, done } = command('record', '--base-url', await granite(), '-o', log)
  const url = String(await once(child.stdout, 'data')).trim()
  await runMcpAgent(url, join(KEPT_RUNS, 'files'))
  child.kill('SIGINT')
  const { code, stderr } = await done
  console.log(stderr)
  expect(code).toBe(0)
  expect(stderr.match(/ calls \w+/g).length).toBeGreaterThanOrEqual(8)
})

it('records a baseline of the log', async () => {
  rmSync(baseline, { force: true })
  expect((await gate(await granite(), '--update', '--trials', '5')).code).toBe(0)
})

const REGRESSED = { code: 1, verdict: 'regressed' }

it.each([
  ['the same server', {}, { code: 0, verdict: 'pass' }],
  ['a broken template', { template: BROKEN_TEMPLATE }, REGRESSED],
  ['a 4-bit KV cache', { args: ['-ctk', 'q4_0', '-ctv', 'q4_0'] }, REGRESSED],
])('gates %s', async (_name, options, expected) => {
  expect(await gate(await granite(options))).toEqual(expected)
})
