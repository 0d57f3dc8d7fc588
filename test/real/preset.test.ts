import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

const baseline = join(KEPT_RUNS, 'granite-preset.json')

/** As much of the preset as one core gets through in two or three minutes. */
const SELECTION = [
  '--preset upgrade --api chat --max-tokens 128 --drift-depths 1k --scenarios',
  'TC-01 TC-04 chat/decimals chat/values-1 canary-0 short depth-1k canary-2',
].flatMap((words) => words.split(' '))

async function gate(serverArgs, ...flags) {
  const args = ['-c', '4096', ...serverArgs]
  const server = await startLlamaServer({ model: modelFile('granite'), template: null, args })
  onTestFinished(server.stop)
  const places = ['--base-url', server.baseUrl, '--baseline', baseline, '--output-dir', KEPT_RUNS]
  const { code, output } = await createProject().cli([...places, ...flags, ...SELECTION])
  console.log(output)
  return code
}

it('records a baseline of the preset', async () => {
  rmSync(baseline, { force: true })
  expect(await gate([], '--update')).toBe(0)
})

it('passes the same server after a restart', async () => {
  expect(await gate([])).toBe(0)
})

it('stops a 4-bit KV cache', async () => {
  expect(await gate(['-ctk', 'q4_0', '-ctv', 'q4_0'])).toBe(1)
})
