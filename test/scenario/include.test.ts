import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { createProject, ROOT } from '../support/project.ts'
import { outcomesOf, run } from '../support/run.ts'
import { scriptedModel } from './scripted-model.ts'

const scenario = (id, check = '() {}') =>
  `{ id: '${id}', title: 't', tools: () => [], user: () => 'Hi ${id}', check${check}, solution: () => ['Hello'] }`

function include(content, flags = {}) {
  const { dir } = createProject({ 'my scenarios/a.mjs': content }, { bare: true })
  return run({ simulator: true, include: [join(dir, 'my scenarios/a.mjs')], ...flags })
}

it("runs the guide's scenario, proof and conversation as they stand", {
  tags: 'slow',
}, async () => {
  const guide = readFileSync(join(ROOT, 'docs/scenarios.md'), 'utf8')
  const weather = { tool: 'get_weather', args: { city: 'Oslo' } }
  const { baseUrl } = await scriptedModel([weather, 'It is 17 °C.'])
  const files = [...guide.matchAll(/```ts\n\/\/ (\S+)\n(.*?)```/gs)].map(([, path, code]) => [
    path,
    code.replace('http://localhost:8888', baseUrl),
  ])
  const project = createProject(Object.fromEntries(files))
  const flags = ['--include', 'scenarios/*.ts', '--categories', 'billing', '--short']
  const [ran, tested] = await Promise.all([
    project.cli(['--simulator', '--json', ...flags]),
    project.vitest(['run']),
  ])
  expect(ran.record.cases).toMatchObject([{ scenario: 'refund-after-lookup', outcome: 'pass' }])
  expect(tested.output).toContain('Tests  2 passed')
})

it('keeps a list of scenarios under --short, and does not blame the model for a crash', async () => {
  const crash = scenario('crash', '(trace) { trace.calls[0].name }')
  const record = await include(`\uFEFFexport default [\r\n${scenario('fine')}, ${crash}]`, {
    short: true,
  })
  expect(outcomesOf(record).slice(15)).toEqual(['pass', 'harness-error'])
})

it.each([
  [`export default ${scenario('tc-90')}`, 'two scenarios have the id tc-90'],
  ['export const other = 1', 'its default export must be defineScenario'],
  [`export default { ...${scenario('a')}, soluton: 1 }`, /unknown key soluton.*solution/],
])('refuses %s', async (content, message) => {
  await expect(include(content, { short: true })).rejects.toThrow(message)
})
