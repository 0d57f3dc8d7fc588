import { chmodSync, readFileSync } from 'node:fs'
import { afterEach, expect, it, vi } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { save } from '../graded/support.ts'
import { HARBOR } from './stand-in-harbor.ts'

afterEach(() => vi.unstubAllEnvs())

const result = (task, reward, exception, model = 'qwen') =>
  JSON.stringify({
    task_name: `terminal-bench/${task}`,
    task_checksum: `sum-${task}`,
    agent_info: { name: 'terminus-2', model_info: { name: model } },
    verifier_result: reward === null ? null : { rewards: { reward } },
    exception_info: exception ? { exception_type: exception, exception_message: 'oh' } : null,
  })

const JOB = {
  'job/result.json': '{"n_total_trials": 8}',
  'job/a__1/result.json': result('a', 1),
  'job/b__1/result.json': result('b', 0),
  'job/c__1/result.json': result('c', 1, 'AgentTimeoutError'),
  'job/d__1/result.json': result('d', 0, 'AgentTimeoutError'),
  'job/e__1/result.json': result('e', null, 'AgentTimeoutError'),
  'job/f__1/result.json': result('f', 0, 'NonZeroAgentExitCodeError'),
  'job/g__1/result.json': result('g', 0, 'APIConnectionError'),
  'job/h__1/config.json': '{"task": {"path": "tasks/h"}}',
}

it('reads a finished job with no server, and keeps timeouts apart from failures', async () => {
  const record = await run({ suites: 'terminal-bench', dataset: save(JOB)('job') })
  expect(outcomesOf(record)).toEqual([
    ...['pass', 'wrong-behaviour', 'pass', 'timeout', 'timeout'],
    ...['wrong-behaviour', 'unreachable', 'harness-error'],
  ])
  expect(record).toMatchObject({ score: 50, server: { model: 'qwen' } })
  expect(record.cases[2]).toMatchObject({
    revision: 'sum-c',
    warnings: [expect.stringMatching(/AgentTimeoutError/)],
  })
  expect(renderReport(record)).toMatch(
    /timed out on 3 of 8 tasks: 1 still scored[\s\S]*gives 25\.0/,
  )
})

it("averages a task's attempts, and lets a later job replace it", async () => {
  const path = save({
    ...JOB,
    'job/b__2/result.json': result('b', 1),
    'rerun/d__9/result.json': result('d', 1),
  })
  const { cases } = await run({ suites: 'terminal-bench', dataset: [path('job'), path('rerun')] })
  expect(cases.slice(0, 4).map(({ score }) => score)).toEqual([1, 0.5, 1, 1])
})

it('refuses what is not the job of one model', async () => {
  const path = save({
    ...JOB,
    'other/z__1/result.json': result('z', 1, null, 'glm'),
    'broken/a__1/result.json': '{"task_na',
  })
  const start = (...names) => run({ suites: 'terminal-bench', dataset: names.map((n) => path(n)) })
  await expect(start('')).rejects.toThrow(/holds no Harbor trials/)
  await expect(start('job', 'other')).rejects.toThrow(/different models \(qwen, glm\)/)
  await expect(start('broken')).rejects.toThrow(/a__1.result\.json: /)
})

/** The only programs on the PATH are these. */
function install(programs) {
  const path = save({ ...programs, 'tasks/one/task.toml': '' })
  for (const name of Object.keys(programs)) chmodSync(path(name), 0o755)
  vi.stubEnv('PATH', path())
  vi.stubEnv('XDG_CACHE_HOME', path('cache'))
  return path
}
const LIVE = { simulator: true, suites: 'terminal-bench' }

it('runs Harbor for each task, and a timed-out one again with a longer limit', async () => {
  const path = install({ harbor: HARBOR, docker: '#!/bin/sh\n' })
  vi.stubEnv('OPENAI_API_KEY', 'sk-someone-elses')
  expect(outcomesOf(await run(LIVE))).toEqual(['pass', 'timeout'])
  const again = await run({ ...LIVE, scenarios: 'slow', harborRerunTimeouts: 4, apiKey: 'sk-ours' })
  expect(again.cases).toMatchObject([
    { outcome: 'pass', warnings: [expect.stringMatching(/4 times the limit/)] },
  ])

  const calls = readFileSync(path('calls'), 'utf8').trim().split('\n').map(JSON.parse)
  expect(calls.filter(({ args }) => args[0] === 'datasets')).toHaveLength(1)
  const runs = calls.filter(({ args }) => args[0] === 'run')
  expect(runs.map(({ key }) => key)).toEqual(['none', 'none', 'sk-ours', 'sk-ours'])
  expect(runs[3].args.join(' ')).toContain(`-m openai/simulated --ak api_base=${again.server.url}`)
  expect(runs[3].args.join(' ')).not.toContain('sk-ours')
})

it('says what is missing: Harbor, or a container engine', async () => {
  const harborTasks = install({})('tasks')
  await expect(run(LIVE)).rejects.toThrow(/no harbor on the PATH.*uv tool install/)
  const failure = async () => (await run({ ...LIVE, harborTasks })).setupFailure
  expect(await failure()).toMatchObject({ cause: 'usage' })
  install({ harbor: HARBOR })
  expect((await failure()).message).toMatch(/container engine.*no docker on the PATH/)
  install({ harbor: HARBOR, docker: '#!/bin/sh\necho no daemon; exit 1' })
  expect((await failure()).message).toMatch(/container engine.*no daemon/)
  const elsewhere = await run({ ...LIVE, harborTasks, harborArgs: '--env podman' })
  expect(outcomesOf(elsewhere)).toEqual(['pass'])
})

it('reports a Harbor that crashes as an error, in its own words', async () => {
  const harbor = '#!/bin/sh\n[ "$1" = --version ] || { echo No such option; exit 2; }'
  const harborTasks = install({ harbor, docker: '#!/bin/sh\n' })('tasks')
  const [only] = (await run({ ...LIVE, harborTasks })).cases
  expect([only.cause, only.message]).toEqual([
    'harness-error',
    'Harbor ran no trial (No such option).',
  ])
})
