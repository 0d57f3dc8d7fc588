import { readdirSync } from 'node:fs'
import { expect, it } from 'vitest'
import { describeCost, RUN_SIZES, settingsOfSize } from '../../src/cli/guide/run-sizes.ts'
import { canAsk } from '../../src/session/can-ask.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { createProject } from '../support/project.ts'
import { simulator } from '../support/servers.ts'

it('writes a config that works and holds no key, and adds a second target to it', {
  tags: 'slow',
}, async () => {
  const project = createProject()
  const args = ['init', '--base-url', (await simulator()).baseUrl, '--name', 'gpu-1']
  const { stdout } = await project.cli([...args, '--api-key', 'sesame123'])
  const written = project.read('vitest.config.ts')
  expect(stdout).toContain('TOOL_EVAL_GPU_1_API_KEY')
  expect(stdout + written).not.toContain('sesame123')

  const [ran, again] = await Promise.all([
    project.cli(['--project', 'gpu-1', '--scenarios', 'TC-01', '--update']),
    project.cli([...args, '--model', 'simulated']),
  ])
  expect([ran.code, again.code]).toEqual([0, 2])
  expect(project.read('vitest.config.ts')).toBe(written)
  expect(written).toContain("preset: 'upgrade'")
  expect(project.read('baselines/gpu-1.json')).toContain('tool-calls/TC-01')

  const second = await project.cli([...args.slice(0, -1), 'next'])
  expect(second.stdout).toContain('Added the target next to vitest.config.ts')
  expect(project.read('vitest.config.ts')).toMatch(/ {8}next: \{.*'gpu-1': \{/s)
  expect(project.read('.gitignore')).toBe('.tool-eval/\n.env\n')
})

it('prints the target for a config that it cannot edit', { tags: 'slow' }, async () => {
  const own = 'export default { test: {} }'
  const project = createProject({ 'vitest.config.ts': own, '.gitignore': 'dist' })
  const { code, stdout } = await project.cli(['init', '--base-url', (await simulator()).baseUrl])
  expect([code, project.read('vitest.config.ts')]).toEqual([0, own])
  expect(stdout).toMatch(/toolEval\(\{.*local: \{\s+baseUrl/s)
  expect(project.read('.gitignore')).toBe('dist\n.tool-eval/\n.env\n')
})

it('writes nothing for a server that has tool calls turned off', async () => {
  const project = createProject({}, { bare: true })
  const { baseUrl } = await simulator({ faults: ['tools-off'] })
  const { code, stderr } = await project.cli(['init', '--base-url', baseUrl])
  expect([code, readdirSync(project.dir)]).toEqual([3, []])
  expect(stderr).toContain('--enable-auto-tool-choice')
})

it('asks only on a terminal, and never in CI', () => {
  const asks = (env, isTTY = true) => canAsk({ env, stdin: { isTTY }, stdout: { isTTY: true } })
  expect([asks({}), asks({ CI: 'false' })]).toEqual([true, true])
  expect([asks({}, false), asks({ CI: '1' }), asks({ JENKINS_URL: 'x' })]).not.toContain(true)
})

it('prices each size of run from its plan, and a deeper one higher', async () => {
  const targets = [{ root: '.', ...resolveSettings({ name: 'default' }) }]
  const costs = await Promise.all(
    Object.keys(RUN_SIZES).map((size) => describeCost(targets, settingsOfSize(size, 'speed'))),
  )
  expect(costs).toEqual([
    expect.stringMatching(/^1 case, about \d+ seconds .* DGX Spark/),
    expect.stringMatching(/^2 cases, about \d(\.5)? minutes/),
    expect.stringMatching(/^9 cases, about \d\d+ minutes/),
  ])
})
