import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, onTestFinished, vi } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

const baseline = join(KEPT_RUNS, 'granite-preset.json')

const CORE = Array.from({ length: 15 }, (_, at) => `TC-${String(at + 1).padStart(2, '0')}`)
const PROBES = 'answer usage decimals nested parallel turns choice-named max-tokens'
const FUZZED = 'values-1 schemas-1 histories-1 options-1'

/** The whole preset takes one core an hour a run, so `protocol` and `fuzz` are sampled, and `coding` skips. */
const SELECTION = [
  ...'--preset upgrade --api chat --max-tokens 160 --drift-depths 1k 2k --scenarios'.split(' '),
  ...CORE,
  ...`${PROBES} ${FUZZED}`.split(' ').map((name) => `chat/${name}`),
  ...'edit-tabs canary-0 warm-cache canary-1 deep-call canary-2'.split(' '),
  ...Array.from({ length: 8 }, (_, at) => `soak-${at + 1}`),
  ...'short depth-1k depth-2k cache batch decode'.split(' '),
]

vi.setConfig({ testTimeout: 3_600_000 })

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
  expect(await gate([], '--update', '--trials', '2')).toBe(0)
})

it('passes the same server after a restart', async () => {
  expect(await gate([])).toBe(0)
})

it('stops a 4-bit KV cache', async () => {
  expect(await gate(['-ctk', 'q4_0', '-ctv', 'q4_0'])).toBe(1)
})
