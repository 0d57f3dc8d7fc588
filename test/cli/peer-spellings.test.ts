import { expect, it } from 'vitest'
import { inOurSpelling } from '../../src/cli/peer-spellings.ts'
import { createProject } from '../support/project.ts'
import { run } from '../support/run.ts'
import { isCompletion, proxy, simulator } from '../support/servers.ts'

it.each([
  ['run --short', '--short'],
  ['compare a b --format csv', 'compare a b --format csv'],
  ['run --hardmode-only', '--hardmode --categories P'],
  ['run --variant-seed=1 --seed 42', '--seed 42 --seed 1'],
  ['bench --perf-only --perf-preset short --depth 0', '--perf-only --depth 0 --concurrency 1,2,4'],
  ['--gsm8k --mmlu', '--suites tool-calls --suites gsm8k --suites mmlu'],
  ['--ifeval-only', '--suites ifeval'],
  ['--suites bfcl --needle', '--suites bfcl --suites ruler --ruler-tasks niah_single_1'],
])('reads %s as %s', (typed, ours) => {
  expect(inOurSpelling(typed.split(' ')).join(' ')).toBe(ours)
})

it.each([
  ['serve', /no web UI.*report\.html/],
  ['card --png', /no result cards.*compare/],
  ['leaderboard', /history/],
  ['run --hardmode --decision-judge', /No model judges another/],
])('names the nearest thing to %s', (typed, message) => {
  expect(() => inOurSpelling(typed.split(' '))).toThrow(message)
})

it("runs in shards with the peer's flags, and merges them", { tags: 'slow' }, async () => {
  const project = createProject({
    '.env': `TOOL_EVAL_LOCAL_BASE_URL=${(await simulator()).baseUrl}`,
  })
  const words = ['run', '--provider', 'local', '--short', '--limit', '2', '--label', 'nightly 08']
  for (const shard of ['1/2', '2/2']) {
    const { code, output } = await project.cli([...words, '--shard', shard])
    expect(code, output).toBe(0)
  }
  const { code, output } = await project.cli(['--merge-reports', '--json-file', 'out.json'])
  expect(code, output).toBe(0)
  expect(JSON.parse(project.read('out.json'))).toMatchObject({
    status: 'complete',
    settings: { label: { label: 'nightly 08' } },
    scores: [{ score: 100, scored: 2 }],
  })
})

it("sends the user's system prompt, with the date that scenarios need", async () => {
  const { dir } = createProject({ 'system.txt': '\ufeffBe terse.\r\n' }, { bare: true })
  const server = await proxy(await simulator())
  const flags = { baseUrl: server.baseUrl, scenarios: 'TC-01' }
  for (const own of [{ systemPrompt: 'Be terse.' }, { systemPromptFile: `${dir}/system.txt` }]) {
    expect((await run({ ...flags, ...own })).score).toBe(100)
    const [system] = server.requests.findLast(isCompletion).body.messages
    expect(system.content).toBe('Be terse.\n\nToday is Wednesday, 2026-04-15.')
  }
})
