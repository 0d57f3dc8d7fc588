import { expect, it } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { run } from '../support/run.ts'

const target = { simulator: true, noWarmup: true, scenarios: ['TC-01', 'TC-10'] }

it('judges the cases that -t selects against the baseline, and says that the run is partial', {
  tags: 'slow',
}, async () => {
  const project = createProject({
    'vitest.config.ts': config({ targets: { x: { ...target, baseline: 'b.json' } } }),
  })
  await run({ ...target, baseline: `${project.dir}/b.json`, update: true, trials: 2 })
  const { code, output } = await project.vitest(['--project', 'x', '-t', 'TC-10'])
  expect([code, output]).toEqual([
    0,
    expect.stringMatching(/This run is partial.*\s.*tool-calls\/TC-01/),
  ])
})

it('keeps the exit code of a test that fails for a reason that the record lacks', {
  tags: 'slow',
}, async () => {
  const project = createProject({
    'vitest.config.ts': config({
      targets: { x: { simulator: true, include: ['hook.js'], minScore: 1 } },
    }),
    'hook.js': `
      import { defineScenario } from 'vitest-tool-eval'
      globalThis.__vitest_worker__ && (await import('vitest')).afterEach(() => { throw new Error('a hook of mine') })
      export default defineScenario({ id: 'own', title: 'Greets', tools: () => [], user: () => 'Hi', check() {} })`,
  })
  const { code, output } = await project.vitest(['--project', 'x'])
  expect([code, output]).toEqual([1, expect.stringContaining('a hook of mine')])
  expect(output).toContain('meets the minimum')
})
