import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { modelFile } from '../live/provision.ts'
import { startSpoilingProxy } from '../live/spoiling-proxy.ts'
import { createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

const baseline = join(KEPT_RUNS, 'granite-intermittent.json')

/** The cases only have to be enough for a follow-up to be worth it. Its own requests meet the fault. */
const SELECTION = [
  ...'--preset upgrade --api chat --max-tokens 160 --scenarios canary-0'.split(' '),
  ...Array.from({ length: 15 }, (_, at) => `TC-${String(at + 1).padStart(2, '0')}`),
]

vi.setConfig({ testTimeout: 3_600_000, hookTimeout: 3_600_000 })

// TEST_UPSTREAM names a server that is up already, in place of a new llama-server.
let server
beforeAll(async () => {
  const { TEST_UPSTREAM: origin } = process.env
  const start = () =>
    startLlamaServer({ model: modelFile('granite'), template: null, args: ['-c', '2560'] })
  server = origin ? { origin } : await start()
})
afterAll(() => server?.stop?.())

async function gate(rate, ...flags) {
  const proxy = await startSpoilingProxy(server.origin, { rate })
  onTestFinished(proxy.close)
  const file = join(KEPT_RUNS, 'granite-intermittent-run.json')
  const places = ['--base-url', proxy.baseUrl, '--baseline', baseline, '--output-dir', KEPT_RUNS]
  const { code, output } = await createProject().cli([
    ...places,
    '--json-file',
    file,
    ...flags,
    ...SELECTION,
  ])
  console.log(output, proxy.counts)
  return { code, record: JSON.parse(readFileSync(file, 'utf8')) }
}

it('records a baseline', async () => {
  rmSync(baseline, { force: true })
  expect((await gate(0, '--update', '--trials', '2')).code).toBe(0)
})

it('passes the same server', async () => {
  expect((await gate(0)).code).toBe(0)
})

it('catches a proxy that spoils one warm call in ten, and names the cache', async () => {
  const { code, record } = await gate(0.1)
  expect(code).toBe(1)
  expect(record.evidence.raised).toMatchObject([
    { kind: 'leaked-tool-call', conditions: ['cached'] },
  ])
})
