import { describe, expect, it } from 'vitest'
import { COMPARISON_RENDERERS as render } from '../../reporters/compare/render-comparison.ts'
import { compareRuns } from '../../src/compare/compare-runs.ts'
import { launchFlags } from '../../src/compare/launch-flags.ts'
import { servedDifferences } from '../../src/compare/served.ts'
import { recordOf, result, sweepOf } from '../support/records.ts'

const runOf = (target, marks, extra = {}, each = {}) => ({
  ...recordOf([...marks].map((mark, at) => result(`S${at + 1}`, mark, each))),
  ...{ id: `run-${target}`, target },
  ...extra,
})
const compare = (reference, record) => compareRuns([{ record: reference }, { record, reference }])
const overall = (reference, record) => compare(reference, record).rows[0].cells[1]
const say = (reference, record) => render.terminal(compare(reference, record))

describe('the paired difference', () => {
  it('calls a clear loss worse, with its interval and the cases that flipped', () => {
    const [a, b] = [runOf('a', '✓'.repeat(20)), runOf('b', '✗'.repeat(8) + '✓'.repeat(12))]
    // The standard deviation of eight −1s among 20 is 0.5026, and t is 2.093.
    expect(overall(a, b).difference).toMatchObject({ points: -40, pairs: 20, verdict: 'worse' })
    expect(overall(a, b).difference.margin).toBeCloseTo(23.52, 2)
    expect(say(a, b)).toContain('b against a: worse on tool-calls (-40.0 ±23.5 over 20 pairs).')
    expect(say(a, b)).toContain('8 worse, 0 better')
    expect(say(b, a)).toContain('a against b: better on tool-calls')
  })

  it('does not call one flip a difference, and says what the run could miss', () => {
    const text = say(runOf('a', '✓'.repeat(30)), runOf('b', `✗${'✓'.repeat(29)}`))
    expect(text).toMatch(/no clear difference on tool-calls .*under 13\.3 points may not show/)
  })

  it('needs six cases before it trusts a loss that they all share', () => {
    const lossOf = (n) => overall(runOf('a', '✓'.repeat(n)), runOf('b', '✗'.repeat(n))).difference
    expect([5, 6].map((n) => lossOf(n).verdict)).toEqual(['unclear', 'worse'])
  })

  it('counts one scenario that breaks at many levels as one piece of evidence', () => {
    const rows = (first) => sweepOf(first, ...Array(4).fill('✓'.repeat(10)))
    const { difference } = overall(rows('✓'.repeat(10)), rows('✗'.repeat(10)))
    expect(difference).toMatchObject({ points: -20, pairs: 50, verdict: 'unclear' })
  })

  it('averages trials before it pairs them', () => {
    const trials = recordOf([...'✓✗✓✓'].map((mark, at) => result('S1', mark, { trial: at + 1 })))
    expect(overall(runOf('a', '✓'), trials).difference).toMatchObject({ points: -25, pairs: 1 })
  })

  it('leaves an error out, and shows how many were scored', () => {
    const [a, b] = [runOf('a', '✓✓✓✗'), runOf('b', '✓✓✓!')]
    expect(overall(a, b)).toMatchObject({ score: 100, difference: { verdict: 'same', pairs: 3 } })
    expect(say(a, b)).toMatch(/75\.0 +100\.0 += \(3\/4\)/)
  })
})

describe('runs that were not asked the same', () => {
  const window = (contextSize) => ({ server: { ...runOf('a', '').server, contextSize } })
  const data = (hash) => ({ datasets: { 'tool-calls': { label: 'rows', hash } } })

  it.each([
    ['seeds', [{ settings: { seed: 1 } }], [{ settings: { seed: 2 } }]],
    ['data', [data('aa')], [data('bb')]],
    ['data', [data('aa')], [{}]],
    ['prompts or graders', [{}, { revision: '1' }], [{}, { revision: '2' }]],
    ['windows', [window(8192), { pressure: 0.5 }], [window(4096), { pressure: 0.5 }]],
  ])('are never paired when the %s differ', (what, first, second) => {
    const [a, b] = [runOf('a', '✓✓', ...first), runOf('b', '✗✗', ...second)]
    expect(overall(a, b)).toMatchObject({ score: 0, difference: undefined })
    expect(say(a, b)).toContain(`2 cases of tool-calls not paired, as the ${what} differ`)
    expect(say(a, b)).not.toContain('flipped')
  })

  it('are paired across windows when no case is under pressure', () => {
    const cell = overall(runOf('a', '✓✓', window(8192)), runOf('b', '✓✓', window(4096)))
    expect(cell.difference.pairs).toBe(2)
  })
})

describe('the matrix', () => {
  const ruler = (length, mark) =>
    result(`n${length}`, mark, { id: `ruler/n${length}#1`, suite: 'ruler', length })

  it('has a row for each length, and says why a cell is missing', () => {
    const a = recordOf([4096, 32768, 65536, 131072].map((length) => ruler(length, '✓')))
    const b = { ...recordOf([ruler(4096, '✓'), ruler(32768, '!'), ruler(65536, '-')]), target: 'b' }
    expect(say(a, b)).toMatch(
      /4K +100\.0 +100\.0 +=\n +32K +100\.0 +errors\n +64K +100\.0 +skipped\n +128K +100\.0 +not run/,
    )
    expect(render.csv(compare(a, b))).toContain(
      'b,run,false,ruler,length,131072,score,,0,0,gpu,,,,,,not run',
    )
  })

  it('gives the ends of the interval as numbers in CSV', () => {
    const [a, b] = [runOf('a', '✓'.repeat(20)), runOf('b', '✗'.repeat(8) + '✓'.repeat(12))]
    expect(render.csv(compare(a, b))).toMatch(
      /,score,60,20,20,a,20,-40,-63\.52\d*,-16\.47\d*,[\d.]+,worse/,
    )
  })

  it('tells two runs of one target apart by a label', () => {
    const [a, b] = ['f16', 'q4_0'].map((kv) =>
      runOf('gpu', '✓', { id: kv, settings: { label: { kv } } }),
    )
    expect(compare(a, b).columns.map(({ name }) => name)).toEqual(['gpu kv=f16', 'gpu kv=q4_0'])
  })

  it('fits a narrow terminal by folding', () => {
    const records = [...'abcdef'].map((name) => runOf(name.repeat(20), '✓✗'))
    const text = render.terminal(compareRuns(records.map((record) => ({ record }))), { width: 80 })
    expect(
      Math.max(...text.match(/^ {2}tool-calls .*/gm).map(({ length }) => length)),
    ).toBeLessThan(81)
  })

  it.each(['terminal', 'markdown', 'html'])('names the simulated run in %s', (format) => {
    const comparison = compare(runOf('real', '✓'), runOf('demo', '✓', { simulated: true }))
    expect(render[format](comparison)).toContain('The results of demo are simulated')
  })
})

describe('what differed', () => {
  const launched = (command) => runOf('a', '✓', { launch: { command, loadTimeMs: 1 } })

  it('is only the launch flags that differ, however they were written', () => {
    const facts = servedDifferences([
      launched('vllm serve m --port 8000 --kv_cache_dtype=auto --enforce-eager'),
      launched("BACKEND=triton vllm serve m --kv-cache-dtype 'fp8' --port 8000"),
    ])
    expect(facts).toEqual([
      { name: 'launch --kv-cache-dtype', values: ['auto', 'fp8'] },
      { name: 'launch --enforce-eager', values: ['set', undefined] },
      { name: 'launch $BACKEND', values: [undefined, 'triton'] },
    ])
  })

  it("reads a container's variables and the command inside it", () => {
    const command = `docker run -e A=1 img:2 bash -c "serve -ngl -1 --spec '{\\"n\\": 3}'"`
    expect(Object.fromEntries(launchFlags(command))).toMatchObject({
      ...{ $A: '1', command: 'docker run img:2 bash serve' },
      ...{ '-ngl': '-1', '--spec': '{"n": 3}' },
    })
  })

  it('includes settings, and the token count of an identical request', () => {
    const a = runOf('a', '✓', { settings: { temperature: 0 } }, { promptTokens: 900 })
    const b = runOf('b', '✓', { settings: { temperature: 0.7 } }, { promptTokens: 912 })
    expect(servedDifferences([a, b])).toEqual([
      { name: '--temperature', values: ['0', '0.7'] },
      { name: 'prompt tokens of S1', values: ['900', '912'] },
    ])
  })
})

it('knows a timed suite by the traits in its records, without loading it', () => {
  const cases = ['A', 'B'].map((category) => result(category, '✓', { suite: 'mine', category }))
  const runWith = (traits) => ({ ...recordOf(cases), traits: { mine: traits } })
  const rowsOf = (traits) => compare(runWith(traits), runWith(traits)).rows.map((r) => r.slice.by)
  expect(rowsOf({})).toEqual(['suite', 'category', 'category'])
  expect(rowsOf({ timed: true })).toEqual(['suite'])
})
