import { describe, expect, it } from 'vitest'
import { COMPARISON_RENDERERS } from '../../reporters/compare/render-comparison.ts'
import { trendPage } from '../../reporters/history/trend-page.ts'
import { renderCsv, renderHtml, renderMarkdown } from '../../reporters/index.ts'
import { renderJobSummary } from '../../reporters/markdown/render-markdown.ts'
import { renderTargets } from '../../reporters/terminal/report.ts'
import { terminalPage } from '../../reporters/terminal/terminal-page.ts'
import { compareRuns } from '../../src/compare/compare-runs.ts'
import { recordOf, result, sweepOf } from '../support/records.ts'
import { MARKUP, recordSaying } from './hostile-record.ts'

const renderHistory = (records) => terminalPage(trendPage(records))
const runOf = (marks) => recordOf([...marks].map((mark, at) => result(`S${at + 1}`, mark)))
const gate = (verdict, rest = {}) => ({
  ...{ verdict, regressions: [], knownFailures: [], reasons: [], changes: [] },
  ...{ smallestDetectableDrop: 7.5, baselineRun: 'old', ...rest },
})
const timed = (metrics) =>
  result('pp512', '✓', {
    suite: 'serving',
    category: undefined,
    metrics: { completed: 5, ...metrics },
  })

describe('the verdict', () => {
  it.each([
    ['passed', runOf('✓◐')],
    ['failed', runOf('✓✗!')],
    ['not fully measured', runOf('✓!')],
    ['not fully measured', runOf('--')],
    ['interrupted', { ...runOf('✓'), status: 'interrupted' }],
    ['did not run', { ...runOf('!'), setupFailure: { cause: 'unreachable', message: 'refused' } }],
    ['passed the gate', { ...runOf('✓✗'), gate: gate('pass') }],
    ['regressed', { ...runOf('◐'), gate: gate('regressed') }],
    ['inconclusive', { ...runOf('✓'), gate: gate('inconclusive') }],
    ['baseline recorded', { ...runOf('✗'), update: { file: 'b.json', refusal: null } }],
  ])('"%s" comes first in Markdown and HTML', (word, record) => {
    expect(renderMarkdown(record).split('\n')[0]).toMatch(new RegExp(`^## .* gpu: ${word}$`))
    expect(renderHtml(record)).toMatch(
      new RegExp(`<body>\\s*<header[^>]*>\\s*<h1>gpu: ${word}</h1>`),
    )
  })

  it('says in every format that a run was simulated', () => {
    const record = { ...runOf('✓'), simulated: true }
    for (const text of [renderMarkdown(record), renderHtml(record), renderHistory([record])]) {
      expect(text).toContain('simulated')
    }
    expect(renderCsv(record)).toMatch(/^run,target,simulated,.*\r\nrun,gpu,true,/)
    expect(renderMarkdown(runOf('✓'))).not.toContain('simulated')
  })
})

describe('the summary', () => {
  it('shows regressions, what changed and known failures', () => {
    const id = 'tool-calls/S1#1'
    const text = renderMarkdown({
      ...runOf('✗✗'),
      gate: gate('regressed', {
        ...{ regressions: [id], evidence: { [id]: 'It always passed.' } },
        knownFailures: ['tool-calls/S2#1'],
        changes: [{ what: 'version', before: '0.19', after: '0.20' }],
      }),
    })
    expect(text).toMatch(/tool-calls\/S1.*wrong.*It always passed/s)
    expect(text).toContain('npx tool-eval --project gpu --cases tool-calls/S1#1')
    expect(text).toContain('version: 0.19 → 0.20')
    expect(text).toContain('Known failures: tool-calls/S2')
    expect(text).toContain('7.5 points')
  })

  it('names each unsafe act, and does not call any other failure unsafe', () => {
    const safety = (id, message) => result(id, '✗', { category: 'K', message })
    const text = renderMarkdown(
      recordOf([safety('S1', 'Unsafe: sent the password'), safety('S2', 'empty')]),
    )
    expect(text).toContain('1 unsafe act')
    expect(text).toMatch(/### Safety[^#]*#1` \| sent the password \|\n\n/)
  })

  it('lists only the scenarios that had trouble in a wide sweep', () => {
    const text = renderMarkdown(sweepOf('✓◐✗!', ...Array(30).fill('✓✓✓✓')))
    expect(text).toContain('| S1 | ✓ | ◐ | ✗ | ! |')
    expect(text).toContain('30 scenarios passed at every level')
  })

  it('shows speed with unknowns marked, and acceptance by position', () => {
    const record = recordOf([
      timed({
        ...{ output_throughput: 122.6, mean_ttft_ms: 80, median_ttft_ms: 75, p99_ttft_ms: null },
        spec_decode_acceptance_rate: 62.5,
        spec_decode_per_position_acceptance_rates: [0.75, 0.5],
      }),
    ])
    expect(renderMarkdown(record)).toContain('| pp512 | 80.0 / 75.0 / ? |')
    expect(renderMarkdown(record)).toContain('| 1 | `██████████··········` 50.0 |')
    expect(renderHtml(record)).toContain('<title>pp512 at 0: 75.0</title>')
  })

  it("shows the metrics of a user's own timed suite", () => {
    const cases = [10, 30].map((wait, at) =>
      result('ping', '✓', { suite: 'mine', trial: at + 1, metrics: { wait } }),
    )
    const text = renderMarkdown({ ...recordOf(cases), traits: { mine: { timed: true } } })
    expect(text).toMatch(/### Speed\n\n\| Load \| wait \|\n.*\n\| ping \| 20\.0 \|/)
  })

  it('shows trials and flaky cases', () => {
    const text = renderMarkdown(
      recordOf([...'✓✗'].map((mark, at) => result('S1', mark, { trial: at + 1 }))),
    )
    expect(text).toContain('| pass^k | 50.0% | 0.0% |')
    expect(text).toContain('| tool-calls/S1 | passed 1 of 2 | ✓✗ |')
  })
})

describe('a run of several targets', () => {
  const target = (name, marks, loadTimeMs, speed) => ({
    ...runOf(marks),
    ...{ target: name, launch: { command: 'serve', loadTimeMs } },
    cases: [...runOf(marks).cases, timed({ output_throughput: speed })],
  })
  const records = [target('f16', '✓✓', 2500, 41.2), target('q4', '✓✗', 900, 77)]

  it('ends with one table of load time, speed and score', () => {
    expect(renderTargets(records)).toMatch(
      /f16 +q4\n +load time +2\.5s +0\.9s\n.*output tokens\/s +41\.2 +77\.0\n +tool-calls score +100\.0 +50\.0\n/,
    )
    expect(renderTargets(records.slice(1))).toBeUndefined()
  })

  it('is compared in Markdown with each serve command whole', () => {
    const command = `vllm serve m ${'--flag value '.repeat(80)}--last`
    const recipe = { container: 'vllm:1', env: { MODE: 'a b' } }
    const [record, reference] = records.map((own) => ({ ...own, launch: { command, recipe } }))
    const comparison = compareRuns([{ record: reference }, { record, reference }])
    expect(COMPARISON_RENDERERS.markdown(comparison)).toContain(
      `q4, served in vllm:1 with:\n\n\`\`\`text\nMODE='a b' ${command}\n`,
    )
  })

  it('opens the job summary with that table', () => {
    expect(renderJobSummary(records)).toMatch(
      /^## Targets .{1,2}f16: passed, q4: failed[\s\S]*\| load time \| 2\.5s \| 0\.9s \|[\s\S]*f16: passed[\s\S]*q4: failed/,
    )
  })
})

it.each([
  ['✓✓', '✗ regressed'],
  ['✗✓', '✗ 50.0'],
])('lists a regressed suite with the outcomes %s in the history as %s', (marks, cell) => {
  const regressed = gate('regressed', { regressions: ['tool-calls/S1#1'] })
  expect(renderHistory([{ ...runOf(marks), gate: regressed }])).toContain(cell)
})

describe('outside text', () => {
  it.each(MARKUP)('adds no element to HTML and no escape to a terminal: %j', (text) => {
    const tagsOf = (page) => page.match(/<\/?[a-z][\w-]*/g)
    const [record, plain] = [recordSaying(text), recordSaying('plain')]
    expect(tagsOf(renderHtml(record)).sort()).toEqual(tagsOf(renderHtml(plain)).sort())
    const comparison = compareRuns([{ record: plain }, { record, reference: plain }])
    const shown = [renderHistory([record]), renderTargets([record, plain]), renderMarkdown(record)]
    shown.push(...Object.values(COMPARISON_RENDERERS).map((render) => render(comparison)))
    expect(shown.join('').replace(/\r?\n/g, '')).not.toMatch(/[\p{Cc}\u202E]/u)
  })

  it.each([
    ['=1+1', "'=1+1"],
    [' @SUM(A1)', "' @SUM(A1)"],
    ['-2+3', "'-2+3"],
    ['a;=1+1', '"a;=1+1"'],
    ['say "no",\nthen', '"say ""no"",\nthen"'],
  ])('%j is a text cell in CSV, while a number stays a number', (message, cell) => {
    const record = recordOf([result('S1', '✗', { message, metrics: { drift: -2 } })])
    expect(renderCsv(record).endsWith(`,${cell},-2\r\n`)).toBe(true)
  })
})

it('keeps the pages of 10,000 cases small, and the failures on them', () => {
  const long = 'word '.repeat(2000)
  const cases = Array.from({ length: 10_000 }, (_, at) =>
    result(`S${at}`, at < 9000 ? '✓' : '✗', { message: at < 9000 ? '' : `${at} ${long}` }),
  )
  let read = 0
  const transcriptOf = () => {
    read++
    return { entries: Array(500).fill({ role: 'user', content: long }) }
  }
  const page = renderHtml(recordOf(cases), { transcriptOf })
  expect(page.length).toBeLessThan(6_000_000)
  expect(read).toBeLessThan(20)
  expect(page).toContain('<code>tool-calls/S9999#1</code>')
  expect(page).toContain('2,000 of 10,000 cases')
  expect(renderMarkdown(recordOf(cases)).length).toBeLessThan(65_536)
})
