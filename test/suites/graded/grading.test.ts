import { writeFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { planCases } from '../../../src/plan/plan-cases.ts'
import { exitCodeOf } from '../../../src/run/exit-code.ts'
import { resolveSettings } from '../../../src/settings/resolve.ts'
import { loadSuite } from '../../../suites/index.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { jsonLines, model, save } from './support.ts'

const row = { input: 'Which codes?', outputs: ['111', '222'], length: 4000 }

async function grade(said, flags = {}, options = {}) {
  const server = await model(() => said, options)
  const dataset = save({ 'vt.jsonl': jsonLines([row]) })('vt.jsonl')
  const record = await run({ ...server.flags, suites: 'ruler', dataset, ...flags })
  return { record, result: record.cases[0], server }
}

it.each([
  ['111 and 222', 'pass', 1, 0],
  ['only 222', 'partial', 0.5, 0],
  ['333', 'fail', 0, 1],
])('maps the answer %j to the outcome %s', async (said, outcome, score, code) => {
  const { record, result } = await grade(said)
  expect(result).toMatchObject({ outcome, score })
  expect(exitCodeOf(record)).toBe(code)
})

it.each([
  [{ reasoning_content: '111 222', content: '333' }, 'wrong-behaviour'],
  [{ reasoning_content: '111 222', content: '' }, 'empty-answer'],
  [{ content: '<think>111 222</think>333' }, 'wrong-behaviour'],
  [{ content: '111 222\n</think>\n\n333' }, 'wrong-behaviour'],
  [{ content: '<think>111 222', finish_reason: 'length' }, 'truncated'],
  [{ content: 'So far 111, 222 and', finish_reason: 'length' }, 'truncated'],
  [{ content: `111 222 ${'!'.repeat(200)}` }, 'degenerate-output'],
])('gives no credit for %j', async (said, cause) => {
  expect((await grade(said)).result).toMatchObject({ outcome: 'fail', cause, score: 0 })
})

it('leaves a thinking model its budget, as far as the window allows', async () => {
  expect((await grade('111')).server.asked()[0].max_tokens).toBe(8192)
  const cut = { content: '', finish_reason: 'length' }
  const { server, record, result } = await grade(cut, { maxTokens: '16k' }, { window: 2048 })
  expect(server.asked()[0].max_tokens).toBeLessThan(2048 - result.promptTokens)
  expect(result.message).toMatch(/that the window left/)
  expect(renderReport(record)).toContain('Cut off: 1 answer, scored 0.')
})

it('does not score a prompt that the server cut', async () => {
  const count = (messages) => Math.min(1200, Math.ceil(messages[0].content.length / 4))
  const { flags } = await model(() => 'no idea', { count })
  const record = await run({ ...flags, suites: 'ruler', cases: 'ruler/vt:4096:1' })
  expect(outcomesOf(record)).toEqual(['prompt-truncated'])
})

it('hashes the rows, however the file was saved', async () => {
  const text = jsonLines([row, row])
  const path = save({
    'a/vt.jsonl': text,
    'b/vt.jsonl': Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n\r\n')}`, 'utf16le'),
    'c/vt.jsonl': text.replaceAll('222', '223'),
  })
  const hashes = []
  for (const name of ['a', 'b', 'c']) {
    const record = await run({ simulator: true, suites: 'ruler', dataset: path(name) })
    expect(record.score).toBe(100)
    hashes.push(record.datasets.ruler.hash)
  }
  expect(hashes[0]).toBe(hashes[1])
  expect(hashes[0]).not.toBe(hashes[2])
})

it('does not score a row that changed during the run', async () => {
  const dataset = save({ 'vt.jsonl': jsonLines([row, row]) })('vt.jsonl')
  const { flags } = await model(() => {
    writeFileSync(dataset, jsonLines([row, { ...row, outputs: ['111', '999'] }]))
    return '111 222'
  })
  const record = await run({ ...flags, suites: 'ruler', dataset, parallel: 1 })
  expect(outcomesOf(record)).toEqual(['pass', 'harness-error'])
})

async function plan(flags) {
  const { settings } = resolveSettings({ name: 'default', flags })
  return (await planCases({ settings, root: '.' }, loadSuite)).cases
}

it('sets concurrency by suite and length', async () => {
  const cases = await plan({
    suites: 'ruler mrcr docvqa',
    suiteParallel: ['ruler:4k=64', 'ruler:64k=24', 'ruler=6', 'docvqa=32'],
  })
  const limits = cases.map(({ suite, length, width }) => `${suite} ${length} ${width}`)
  expect(limits.filter((limit, at) => limit !== limits[at - 1])).toEqual([
    ...['ruler 4096 64', 'ruler 32768 24', 'ruler 131072 6'],
    ...['mrcr 4096 undefined', 'mrcr 32768 undefined', 'mrcr 131072 undefined'],
    'docvqa undefined 32',
  ])
  await expect(plan({ suiteParallel: 'rulr=3' })).rejects.toThrow(/ruler:4k=64/)
})

it('plans 180 prompts a length, and a limit takes one of each task and length first', async () => {
  expect(await plan({ suites: 'ruler' })).toHaveLength(540)
  const sample = await plan({ suites: 'ruler', limit: 18 })
  expect(new Set(sample.map(({ category, length }) => `${category} ${length}`)).size).toBe(18)
})

it.each(['4k,32k', '4096,32768', '4,096 32,768', '4K, 32K'])(
  'reads the lengths %s',
  async (text) => {
    const { settings } = resolveSettings({ name: 'default', flags: { lengths: text } })
    expect(settings.lengths).toEqual([4096, 32_768])
  },
)
