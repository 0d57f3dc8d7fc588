import { join } from 'node:path'
import { describe, expect, it, vi } from 'vitest'
import { renderHtml, renderMarkdown, renderReport } from '../../reporters/index.ts'
import { findingsOf } from '../../reporters/page/group-findings.ts'
import { createProgress } from '../../reporters/terminal/progress.ts'
import { groupFindings } from '../../src/run/findings.ts'
import { config, createProject } from '../support/project.ts'
import { recordOf, result, sweepOf } from '../support/records.ts'
import { run } from '../support/run.ts'

const failing = (cause, messages, rest = {}) =>
  messages.map((message, at) => result(`S${at}`, '✗', { cause, message, ...rest }))
const sizesOf = (results) => groupFindings(results).map(({ length }) => length)

describe('grouping', () => {
  it('goes by the kind of fault, whatever the words and the cause', () => {
    const results = [
      ...failing('protocol-violation', ['one', 'two'], { fault: 'prompt-truncated' }),
      ...failing('prompt-truncated', ['three']),
      ...failing('protocol-violation', ['one'], { fault: 'missing-usage' }),
    ]
    expect(sizesOf(results)).toEqual([3, 1])
  })

  it('keeps the probes of an older record apart, and joins the trials of each', () => {
    const results = ['a', 'b', 'a'].flatMap((title) =>
      failing('protocol-violation', ['x'], { title }),
    )
    expect(sizesOf(results)).toEqual([2, 1])
  })

  it("goes by a case's own finding before its message", () => {
    const results = [
      ...failing('malformed-arguments', ['one thing', 'another'], { finding: 'a newline' }),
      ...failing('malformed-arguments', ['one thing'], { finding: 'a quote' }),
    ]
    expect(sizesOf(results)).toEqual([2, 1])
    expect(renderReport(recordOf(results))).toContain('A newline (2 cases).')
  })

  it.each(['leak', 'doubled-arguments', 'empty-arguments', 'clueless', 'silent-parser-error'])(
    'shows the fault %s once in every format, and names each case',
    async (fault) => {
      const record = await run({ simulator: true, short: true, fault: [fault] })
      const report = renderReport(record)
      const red = record.cases.filter(({ outcome }) => outcome !== 'pass')
      expect(red.length).toBeGreaterThan(10)
      for (const { id } of red) expect(report).toContain(id)
      expect(report.match(/Rerun:/g)).toHaveLength(1)
      expect(renderMarkdown(record).match(/^#### /gm)).toHaveLength(1)
      expect(renderHtml(record).match(/<h3 class="(fail|error)"/g)).toHaveLength(1)
    },
  )
})

it('puts wrong answers under the condition that the counts have found, with a rerun that meets it', () => {
  const cases = [
    ...failing('wrong-behaviour', ['one'], { finding: 'answers go wrong in long prompts' }),
    result('S1', '◐', { finding: 'the model loses its way' }),
  ]
  const withRate = (conditions) => {
    const summary = 'Simple values came back wrong, only beside other requests. 9 of 10 do.'
    const raised = [{ kind: 'wrong-value', conditions, summary }]
    return { ...recordOf(cases), evidence: { replies: {}, raised } }
  }
  expect(findingsOf(withRate(['company'])).map(({ conclusion }) => conclusion)).toEqual([
    'Simple values came back wrong, only beside other requests',
  ])
  expect(renderReport(withRate(['company']))).toMatch(/--parallel 6 --cases( \S+){6}\n/)
  expect(renderReport(withRate([]))).toContain('Answers go wrong in long prompts (1 case).')
})

it('shows what the model said in place of a call', async () => {
  const record = await run({ simulator: true, scenarios: 'TC-01', fault: ['clueless'] })
  expect(renderReport(record)).toContain('The model last said: I do not know.')
})

it('blames neither length nor the parser once isolation has blamed the cache', () => {
  const record = sweepOf('✓✓✗', '✓✓✗')
  const failed = record.cases.filter(({ outcome }) => outcome === 'fail')
  for (const own of failed) {
    own.cause = 'leaked-tool-call'
    own.message = 'content holds "<x>". The server did not parse it: check its tool parser.'
  }
  expect(renderReport(record)).toMatch(
    /parser.*Holds to 20,000 tokens \(20%\)\. Fails at 30,000 tokens \(30%\)\./s,
  )
  record.diagnoses = failed.map(({ id }) => ({
    ...{ case: id, verdict: 'cache', summary: 'Passes cold.' },
    ...{ culprits: [], experiments: [], reproduce: 'again' },
  }))
  record.diagnoses[1].culprits = [failed[0].id]
  for (const report of [renderReport(record), renderMarkdown(record)]) {
    expect(report).toContain('The prefix cache is at fault (2 cases).')
    expect(report.match(/Passes cold/g)).toHaveLength(1)
    expect(report).not.toMatch(/parser|Holds to|breaking point/i)
  }
})

it('logs the first case of each cause, and a status ever more rarely', () => {
  vi.useFakeTimers()
  const lines = []
  const progress = createProgress({ write: (text) => lines.push(text) }, false)
  progress.start('gpu', 60, false)
  for (let at = 0; at < 60; at++) {
    progress.caseEnded('gpu', result(`S${at}`, at % 2 ? '✗' : '✓'))
    vi.advanceTimersByTime(10_000)
  }
  progress.stop()
  vi.useRealTimers()
  expect(lines.filter((line) => line.includes('/S'))).toEqual([expect.stringContaining('S1#1')])
  expect(lines.filter((line) => line.includes('elapsed'))).toHaveLength(6)
  expect(lines.at(-1)).toContain('32/60 · 16 pass, 16 fail')
})

it("fits one fault over 15 gated cases in 50 lines under Vitest, and hides no failure of the user's", {
  tags: 'slow',
}, async () => {
  const target = { simulator: true, short: true, baseline: 'baseline.json' }
  const project = createProject({
    'vitest.config.ts': config({ targets: { gpu: { ...target, fault: ['clueless'] } } }),
    'own.test.ts':
      "import { test } from 'vitest'\ntest('mine', () => { throw new Error('my own') })",
  })
  await run({ ...target, baseline: join(project.dir, target.baseline), update: true, trials: 3 })
  const { code, output, stdout, stderr } = await project.vitest([])
  expect(code).toBe(1)
  expect(stderr).toContain('Error: my own')
  expect(stdout).toMatch(/Tests +\d+ failed/)
  expect(stdout.split('\n').length).toBeLessThanOrEqual(50)
  expect(output).not.toMatch(/FAIL.*TC-/)
  expect(stdout).toMatch(/\nReport: \S+report\.html\n$/)
  expect(project.read(`${project.runs()[0]}/junit.xml`).match(/<testcase [^>]*TC-/g)).toHaveLength(
    15,
  )
})

it('shows a broken contract once, though a probe and a generated request both meet it', async () => {
  const cases = ['protocol/chat/whitespace', 'fuzz/chat/names-1']
  const report = renderReport(await run({ simulator: true, cases, fault: ['missing-type'] }))
  expect(report.match(/✗/g)).toHaveLength(1)
  expect(report).toMatch(/Also protocol\/chat\/whitespace#1/)
})

it.each([
  ['ignores-none', ['protocol/chat/choice-none', 'fuzz/chat/options-1']],
  ['ignores-required', ['protocol/chat/choice-required', 'fuzz/chat/options-6']],
  ['ignores-max-tokens', ['protocol/chat/max-tokens', 'fuzz/chat/options-7']],
  ['split-characters', ['protocol/chat/unicode', 'fuzz/chat/values-2']],
  ['cut-as-tool-calls', ['protocol/chat/max-tokens-call', 'protocol/responses/max-tokens-call']],
  ['no-usage', ['protocol/chat/usage', 'protocol/chat/reasoning-replay']],
  ['silent-truncation', ['protocol/chat/overlong', 'stability/warm-cache']],
])('shows %s once, however each probe words its evidence', async (fault, cases) => {
  const record = await run({ simulator: true, cases, fault: [fault] })
  expect(record.cases.filter(({ cause }) => cause)).toHaveLength(2)
  expect(renderMarkdown(record).match(/^#### /gm)).toHaveLength(1)
})

it('shows four faults as four, however many cases the widest of them turns red', async () => {
  const record = await run({
    simulator: true,
    suites: ['tool-calls', 'protocol'],
    scenarios: ['TC-01', 'TC-02', 'chat/quotes', 'chat/max-tokens', 'chat/overlong', 'chat/usage'],
    fault: ['leak', 'ignores-max-tokens', 'silent-truncation', 'no-usage'],
  })
  expect(findingsOf(record).map(({ conclusion }) => conclusion)).toHaveLength(4)
})

it.each([
  ['clueless', 'tool-calls/TC-01', /^No longer passes the check ".+": .*get_weather/],
  [
    'missing-api=messages',
    'protocol/messages/answer',
    /^Can no longer run the check ".+": .*no messages API/,
  ],
  ['missing-type', 'tool-calls/TC-01', /contract: missing-type$/],
])('names what set off the regression %s in its headline', async (fault, id, headline) => {
  const baseline = join(createProject().dir, 'baseline.json')
  const flags = { simulator: true, cases: [id], baseline }
  await run({ ...flags, update: true })
  const [finding] = findingsOf(await run({ ...flags, fault: [fault] }))
  expect(finding.conclusion).toMatch(headline)
})

it('keeps two options that are not enforced apart', async () => {
  const cases = ['protocol/chat/choice-none', 'fuzz/chat/options-6']
  const record = await run({ simulator: true, cases, fault: ['ignores-none', 'ignores-required'] })
  expect(renderMarkdown(record).match(/^#### /gm)).toHaveLength(2)
})

it('folds what one fault does in several suites into one finding, and keeps another apart', {
  tags: 'slow',
}, async () => {
  const baseline = join(createProject().dir, 'baseline.json')
  const scenarios = ['TC-01', 'TC-02', 'chat/whitespace', 'chat/usage', 'edit-tabs']
  const flags = { simulator: true, preset: 'upgrade', scenarios, baseline }
  await run({ ...flags, update: true })
  const record = await run({ ...flags, fault: ['leak'] })
  const one = renderReport(record)
  expect(one.match(/✗/g)).toHaveLength(1)
  expect(one).toMatch(/Also tool-calls\/TC-01#1, leaked-tool-call/)
  const open = {
    verdict: 'inconclusive',
    summary: '',
    culprits: [],
    experiments: [],
    reproduce: '',
  }
  const diagnoses = [{ case: 'coding/edit-tabs#1', ...open }]
  expect(renderReport({ ...record, diagnoses }).match(/✗/g)).toHaveLength(1)
  const two = renderReport(await run({ ...flags, fault: ['leak', 'no-usage'] }))
  expect(two.match(/✗/g).length).toBeGreaterThan(1)
})
