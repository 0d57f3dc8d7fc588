import { expect, it } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { recordOf, result } from '../support/records.ts'
import { isCompletion, json, proxy, simulator } from '../support/servers.ts'

it('diagnoses a stored run, and prints a command that reproduces the failure', {
  tags: 'slow',
}, async () => {
  const { baseUrl } = await simulator({ faults: ['polluted'] })
  const target = { baseUrl, scenarios: ['TC-01', 'TC-02', 'TC-03', 'TC-07'], minScore: 10 }
  const project = createProject({ 'vitest.config.ts': config({ targets: { local: target } }) })
  const original = await project.cli(['--json'])
  expect(original.code).toBe(0)

  const { code, stderr, record } = await project.cli(['isolate', 'local', '--json'])
  expect(code).toBe(0)
  expect(record.cases).toEqual(original.record.cases)
  expect(record.diagnoses).toMatchObject([
    { verdict: 'polluted', culprits: ['tool-calls/TC-02#1'] },
  ])
  const [folder] = project.runs()
  expect(JSON.parse(project.read(`${folder}/record.json`))).toEqual(record)
  expect(project.read(`${folder}/junit.xml`)).toContain('Diagnosis: polluted')

  const [, printed] = /Reproduce: (.+)/.exec(stderr)
  const again = await project.shell(printed, { TOOL_EVAL_JSON: '1' })
  expect(again.record.cases.map(({ scenario, outcome }) => `${scenario} ${outcome}`)).toEqual([
    'TC-02 pass',
    'TC-07 fail',
  ])
  expect(again.code).toBe(1)
})

it("finds state that leaks from a user's scenario, under plain Vitest", {
  tags: 'slow',
}, async () => {
  const target = { simulator: true, include: ['leaky.ts'], scenarios: ['leaky'], trials: 2 }
  const project = createProject({
    'vitest.config.ts': config({ targets: { local: target } }),
    'leaky.ts': `
      import { expect } from 'vitest'
      import { defineScenario, defineTool } from 'vitest-tool-eval'
      import { z } from 'zod'
      const orders: string[] = []
      const order = defineTool({ name: 'order', description: 'Orders.', parameters: z.object({}) })
      export default defineScenario({
        id: 'leaky',
        title: 'orders once',
        tools: () => [order.returns(() => orders.push('one'))],
        user: () => 'Order one.',
        check(trace) {
          expect(trace).toHaveCalledTool('order')
          expect(orders).toHaveLength(1)
        },
        solution: () => [order.call({}), 'Done.'],
      })`,
  })
  await project.vitest(['run', '--project', 'local'], { TOOL_EVAL_REPEAT_AND_ISOLATE: '1' })
  const { diagnoses } = JSON.parse(project.read(`${project.runs()[0]}/record.json`))
  expect(new Set(diagnoses.map(({ verdict }) => verdict))).toEqual(new Set(['client-state']))
  expect(diagnoses.at(-1).reproduce).toMatch(
    /^npx tool-eval --project local --cases (tool-calls\/leaky#\d) \1$/,
  )
})

it('keeps what was learnt on Ctrl-C, and keeps a hidden address hidden when it goes on', {
  tags: 'slow',
}, async () => {
  let requests = 0
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    // A server that failed this one too would be taken for dead.
    if (!isCompletion(request) || request.raw.includes('Say OK.')) return false
    // The fifth request is never answered.
    if (++requests !== 5) json(response, {}, 500)
    return true
  })
  const project = createProject()
  const flags = [
    '--cases',
    'TC-10',
    '--no-warmup',
    '--redact-url',
    '--repeat-and-isolate',
    '--json',
  ]
  const { child, done } = project.startCli(['--base-url', baseUrl, ...flags])
  const journal = () => project.read(`${project.runs()[0]}/journal.jsonl`)
  await expect.poll(journal, { timeout: 60_000 }).toContain('["error","error","error"]')
  child.kill('SIGINT')
  const { code, record } = await done
  expect(code).toBe(130)
  expect(record.diagnoses).toMatchObject([
    { verdict: 'inconclusive', experiments: [{ outcomes: ['error', 'error', 'error'] }] },
  ])

  const later = await project.cli(['isolate', '--base-url', baseUrl, '--json'])
  expect(later.record.diagnoses).toMatchObject([{ verdict: 'consistent' }])
  expect(later.output + journal()).not.toContain(new URL(baseUrl).host)
})

it('still prints the record when its JUnit file cannot be written', async () => {
  const project = createProject({ taken: '' }, { bare: true })
  project.write('record.json', JSON.stringify(recordOf([result('S', '✓')])))
  const args = ['isolate', 'record.json', '--json', '--junit', 'taken/junit.xml']
  const { code, record, stderr } = await project.cli(args)
  expect({ code, id: record.id }).toEqual({ code: 3, id: 'run' })
  expect(stderr).toContain('Cannot write taken/junit.xml')
})
