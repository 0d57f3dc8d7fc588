import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it, vi } from 'vitest'
import { startLlamaServer } from '../live/llama-server.ts'
import { createProject } from '../support/project.ts'
import { KEPT_RUNS } from './runs.ts'

// It needs two idle cores. On a busy machine a slowdown is not judged, which fails the first two gates.

const baseline = join(KEPT_RUNS, 'speed.json')
/** A small window and batch shorten the prompts, which are most of the time on a CPU. */
const SELECTION =
  '--suites agents --scenarios speed cache --context-size 2048 --parallel 2 --json'.split(' ')

vi.setConfig({ testTimeout: 3_600_000 })

/** Each piece of work has a server of its own, as after an upgrade. */
async function onServer(serverArgs, work) {
  const args = ['-c', '4096', '-t', '2', '-tb', '2', ...serverArgs]
  const server = await startLlamaServer({ build: 'native', args })
  return work(server.baseUrl).finally(server.stop)
}

const gate = (serverArgs, ...flags) =>
  onServer(serverArgs, async (baseUrl) => {
    const places = ['--base-url', baseUrl, '--baseline', baseline, '--output-dir', KEPT_RUNS]
    const { record } = await createProject().cli([...places, ...flags, ...SELECTION])
    console.log(serverArgs.join(' '), record.gate?.verdict, JSON.stringify(record.speed))
    return record
  })

/** The exit codes of a case's `repro.sh`, on a server with these arguments and on the unchanged one. */
async function reproCodes({ id }, scenario, serverArgs) {
  const { cli, shell } = createProject()
  await cli(['repro', id, `agents/${scenario}`, '--output-dir', KEPT_RUNS, '-o', 'out'])
  const send = async (baseUrl) => (await shell(`sh out/repro.sh ${baseUrl}`)).code
  return [await onServer(serverArgs, send), await onServer([], send)]
}

const regressedKinds = ({ speed }) =>
  speed.filter(({ change }) => change === 'regressed').map(({ kind }) => kind)

it('records the speeds', async () => {
  rmSync(baseline, { force: true })
  const { update, speed } = await gate([], '--update')
  expect(update.refusal).toBe(null)
  expect(new Set(speed.map(({ kind }) => kind))).toEqual(new Set(['decode', 'prefill', 'cache']))
})

it('stops half the threads', async () => {
  const args = ['-t', '1', '-tb', '1']
  const record = await gate(args)
  expect(record.gate.verdict).toBe('regressed')
  expect(regressedKinds(record)).toContain('prefill')
  expect(await reproCodes(record, 'speed', args)).toEqual([1, 0])
})

it('stops a prompt cache that is off', async () => {
  const record = await gate(['--no-cache-prompt'])
  expect(record.gate.verdict).toBe('regressed')
  expect(regressedKinds(record)).toContain('cache')
  expect(await reproCodes(record, 'cache', ['--no-cache-prompt'])).toEqual([1, 0])
})

it('passes ten unchanged runs', async () => {
  const verdicts = []
  while (verdicts.length < 10) verdicts.push((await gate([])).gate.verdict)
  expect(verdicts).toEqual(Array(10).fill('pass'))
})
