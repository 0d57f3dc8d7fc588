import { expect, it, onTestFinished } from 'vitest'
import { createProject } from '../support/project.ts'
import { startLlamaServer } from './llama-server.ts'

// The prompts are short, since each cold run pays for a whole prefill.
const SCENARIOS = `
  import { expect } from 'vitest'
  import { defineScenario } from 'vitest-tool-eval'
  const asks = (id, question, answer) => defineScenario({
    id,
    title: 'answers rightly',
    system: () => 'Answer in one short sentence.',
    tools: () => [],
    user: () => question,
    check: (trace) => expect(trace).toHaveAnswered(answer),
  })
  export default [
    asks('capital', 'What is the capital of France?', 'Paris'),
    asks('product', 'What is 4,871 times 9,323?', 45412333),
  ]`

it('finds that a small model gets a hard product wrong whatever the order', async () => {
  const server = await startLlamaServer({ args: ['-t', '1'] })
  onTestFinished(server.stop)
  const project = createProject({ 'questions.ts': SCENARIOS })
  const { code, record } = await project.cli([
    ...['--base-url', server.baseUrl, '--include', 'questions.ts', '--max-tokens', '40'],
    ...['--scenarios', 'capital', 'product', '--repeat-and-isolate', '--json'],
  ])
  expect(code).toBe(1)
  expect(record.cases.map(({ outcome }) => outcome)).toEqual(['pass', 'fail'])
  expect(record.diagnoses).toMatchObject([{ case: 'tool-calls/product#1', verdict: 'consistent' }])

  const [{ experiments, reproduce }] = record.diagnoses
  const seen = experiments.map(({ name, outcomes }) => [name, [...new Set(outcomes)]])
  expect(Object.fromEntries(seen)).toEqual({
    'alone, back to back': ['fail'],
    'alone, cold cache': ['fail'],
    'in a fresh process': ['fail'],
    unstreamed: ['fail'],
    'on the messages API': ['fail'],
    'on the responses API': ['fail'],
    'control tool-calls/capital#1, cold': ['pass'],
  })
  expect((await project.shell(reproduce)).code).toBe(1)
})
