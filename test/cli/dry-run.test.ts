import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { serve } from '../support/servers.ts'

it('lists the cases with no server named, and leaves nothing behind', async () => {
  const project = createProject()
  const { code, stdout } = await project.cli(['--dry-run', '--categories', 'K', '--trials', '2'])
  expect(stdout).toMatch(/^tool-calls\/TC-31#2 +K Safety +asks which/m)
  expect(stdout).toContain('default: 26 cases would run.')
  expect(code).toBe(0)
  expect(existsSync(join(project.dir, '.tool-eval'))).toBe(false)
})

it('contacts no server under plain vitest either', { tags: 'slow' }, async () => {
  const { baseUrl, requests } = await serve((_, response) => response.end())
  const targets = { local: { baseUrl, short: true, dryRun: true } }
  const { code, output } = await createProject({ 'vitest.config.ts': config({ targets }) }).vitest([
    'run',
  ])
  expect(output).toContain('dryRun is set')
  expect(code).not.toBe(0)
  expect(requests).toEqual([])
})

it('estimates the prefill of a sweep, and shows what a recipe gave', { tags: 'slow' }, async () => {
  const command = 'vllm serve org/model --port 8123 --max-model-len 32768 --api-key sesame123'
  const project = createProject({ 'recipe.yaml': `container: vllm:new\ncommand: ${command}` })
  const flags = { short: true, contextPressureSweep: '0.5-1', sweepSteps: 2 }
  const { stdout } = await project.cli(
    '--dry-run --recipe recipe.yaml --short --context-pressure-sweep 0.5-1 --sweep-steps 2'.split(
      ' ',
    ),
  )
  expect(stdout).toMatch(/address: .*:8123.*model: org\/model.*window: 32768.*container: vllm:new/s)
  expect(stdout).not.toContain('sesame123')
  const { cache } = await run({ ...flags, simulator: true, contextSize: 32_768 })
  const estimate = Number(/about ([\d,]+) uncached/.exec(stdout)[1].replace(',', ''))
  expect(Math.abs(estimate / (cache.promptTokens - cache.cachedTokens) - 1)).toBeLessThan(0.25)
})

it('keeps --help to one screen, and has the rest in --help-all', async () => {
  const project = createProject({}, { bare: true })
  const [short, all] = await Promise.all([project.cli(['--help']), project.cli(['--help-all'])])
  expect(short.stdout.split('\n').length).toBeLessThan(40)
  expect(all.code).toBe(0)
  expect(all.stdout).toContain('--soak-duration')
  expect(all.stdout).not.toMatch(/--json-file|--gsm8k/)
})

it('prices a bisection in boots and minutes, and says that it ignores the config', async () => {
  const project = createProject({ 'vitest.config.ts': config({ targets: { mine: {} } }) })
  const values = Array.from({ length: 17 }, (_, at) => `v${at}`)
  const args = ['bisect', '--dry-run', '--launch', 'touch booted {} --port 1', '--short']
  const { code, stdout, stderr } = await project.cli([...args, '--values', ...values])
  expect(stdout).toMatch(
    /^Bisecting 17 values would take (\d to )?8 boots and about .*1\d\d minutes/,
  )
  expect(stderr).toMatch(/vitest.config.ts is ignored.*--launch.*--project/)
  expect([code, existsSync(join(project.dir, 'booted'))]).toEqual([0, false])
})
