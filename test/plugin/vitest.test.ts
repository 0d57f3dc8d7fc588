import { expect, it } from 'vitest'
import { config, createProject } from '../support/project.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

const OWN_TEST = "import { test, expect } from 'vitest'\ntest('mine', () => expect(1 + 1).toBe(2))"

async function twoTargets(settings = {}) {
  const [a, b] = [await proxy(await simulator()), await proxy(await simulator())]
  const options = {
    junit: 'reports/junit.xml',
    defaults: { short: true, ...settings },
    targets: { a: { baseUrl: a.baseUrl }, b: { baseUrl: b.baseUrl } },
  }
  return {
    a,
    b,
    project: createProject({ 'vitest.config.ts': config(options), 'own.test.ts': OWN_TEST }),
  }
}

it('runs one target alone, one test for each scenario, level and trial, on fresh connections', async () => {
  const { a, b, project } = await twoTargets({
    contextSize: 16_384,
    contextPressureSweep: [0.5, 1],
    sweepSteps: 2,
    trials: 2,
  })
  const { code, stdout } = await project.vitest([
    '--project',
    'a',
    '--reporter',
    'json',
    '--reporter=junit',
    '--outputFile.junit=vitest.xml',
    '--retry',
    '3',
    '--sequence.shuffle.tests',
  ])
  expect(code).toBe(0)
  const tests = JSON.parse(stdout.split('\n').find((line) => line.startsWith('{'))).testResults[0]
    .assertionResults
  expect(tests).toHaveLength(60)
  expect(tests.slice(0, 3).map(({ title }) => title.split(' ')[0])).toEqual([
    'tool-calls/TC-01@0.5#1',
    'tool-calls/TC-01@0.5#2',
    'tool-calls/TC-02@0.5#1',
  ])
  expect(b.requests).toEqual([])
  expect(new Set(a.requests.map(({ socket }) => socket)).size).toBe(a.requests.length)
  expect(project.read('reports/junit.xml')).toContain('tests="60"')
  const names = project.read('vitest.xml').match(/(?<=classname="|<testsuite name=")[^"]+/g)
  expect(new Set(names)).toEqual(new Set(['tool-eval/a']))
})

it("keeps the user's own tests, and runs only the cases that -t names", {
  tags: 'slow',
}, async () => {
  const { a, project } = await twoTargets()
  const { code, stdout } = await project.vitest(['-t', 'TC-10|mine'])
  expect(stdout).toMatch(/Tests +3 passed \| 28 skipped/)
  expect(code).toBe(0)
  expect(a.requests.filter(isCompletion)).toHaveLength(2)
})

it("does not hide a failure of the user's own tests behind a passing target", {
  tags: 'slow',
}, async () => {
  const { project } = await twoTargets({ scenarios: ['TC-10'] })
  project.write('own.test.ts', OWN_TEST.replace('toBe(2)', 'toBe(3)'))
  expect((await project.vitest([])).code).toBe(1)
})

it('lists the cases without a request', { tags: 'slow' }, async () => {
  const { a, project } = await twoTargets()
  const { code, stdout } = await project.vitest(['list', '--project', 'a'])
  expect({ code, listed: stdout.match(/tool-calls\/TC-\d\d#1/g).length }).toEqual({
    code: 0,
    listed: 15,
  })
  expect(a.requests).toEqual([])
})

it('is not green when the selection runs nothing', { tags: 'slow' }, async () => {
  const { a, project } = await twoTargets()
  const { code, output } = await project.vitest(['--project', 'a', '-t', 'no such test'])
  expect(output).toContain('matches no case')
  expect(code).toBe(2)
  expect(a.requests).toEqual([])
})

it("runs a user's TypeScript scenario under pressure, with a partial outcome annotated", {
  tags: 'slow',
}, async () => {
  const scenario = `
    import { expect } from 'vitest'
    import { defineScenario, defineTool, forFullCredit } from 'vitest-tool-eval'
    import { z } from 'zod'
    enum Status { Open = 'open' }
    const find = defineTool({ name: 'find', description: 'Finds.', parameters: z.object({ id: z.string() }) })
    export default defineScenario({
      id: 'mine',
      title: 'finds an order',
      setup: (random) => ({ id: random.id('ord') }),
      tools: () => [find.returns({ status: Status.Open })],
      user: ({ id }) => 'Find ' + id,
      check(trace, { id }) {
        expect(trace).toHaveCalledTool('find', { id })
        forFullCredit(() => expect(trace).toHaveAnswered('open'))
      },
      solution: ({ id }) => [find.call({ id }), 'Found it.'],
    })`
  const project = createProject({ 'my scenarios/order.ts': scenario }, { bare: true })
  const args = [
    '--simulator',
    '--include',
    'my scenarios/*.ts',
    '--scenarios',
    'mine',
    '--context-pressure',
    '0.1',
    '--json',
  ]
  const { code, record } = await project.cli(args)
  expect(record.cases).toMatchObject([
    { id: 'tool-calls/mine@0.1#1', outcome: 'partial', score: 0.5 },
  ])
  expect(code).toBe(0)
  expect((await project.cli([...args, '--strict'])).code).toBe(1)
})
