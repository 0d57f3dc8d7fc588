import { parquetWriteBuffer } from 'hyparquet-writer'
import { expect, it } from 'vitest'
import { exitCodeOf } from '../../../src/run/exit-code.ts'
import { anls } from '../../../suites/docvqa/anls.ts'
import { printPage, readPage } from '../../../suites/docvqa/page.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, json, proxy, simulator } from '../../support/servers.ts'
import { jsonLines, model, save } from '../graded/support.ts'

const PAGE = printPage(['HELLO'])
const PNG = Buffer.from(PAGE.split(',')[1], 'base64')
const JPEG = Buffer.from('ffd8ffe000104a464946', 'hex')

it.each([
  ['  The  CAT ', ['the cat'], 1],
  ['abcx', ['zzzz', 'abcd'], 0.75],
  ['abxx', ['abcd'], 0],
  ['a😀cd', ['a😁cd'], 0.75],
])('scores %j against %j', (answer, gold, score) => {
  expect(anls(answer, gold)).toBe(score)
})

it('prints every letter so that it can be told from the others', () => {
  const lines = ['ABCDEFGHIJKLMNOPQRSTUVWXYZ', '0123456789 .:-']
  expect(readPage(printPage(lines)).slice(0, 2)).toEqual(lines)
})

it('has smoke-test pages that can be answered from their pixels', async () => {
  const record = await run({ simulator: true, suites: 'docvqa', limit: 3 })
  expect(outcomesOf(record)).toEqual(['pass', 'pass', 'pass'])
})

it('sends local images as data URLs, and clusters questions by document', async () => {
  const path = save({
    'set/my pages/a.png': PNG,
    'set/b.png': JPEG,
    'set/rows.jsonl': jsonLines([
      { prompt: 'Who?', image_files: ['my pages/a.png'], answers: ['Adam'] },
      { prompt: 'When?', image_files: ['my pages\\a.png'], answers: [1987] },
      { prompt: 'Which?', image_files: ['b.png', PAGE], answers: 'adax' },
    ]),
  })
  const server = await model(() => 'adam')
  const { cases } = await run({
    ...server.flags,
    suites: 'docvqa',
    dataset: path('set/rows.jsonl'),
  })
  expect(cases.map(({ score }) => score)).toEqual([1, 0, 0.75])
  expect(cases.map(({ cluster }) => cluster === cases[0].cluster)).toEqual([true, true, false])
  expect(cases[0].warnings).toEqual([expect.stringMatching(/may have dropped it/)])
  expect(server.asked().map(({ messages }) => messages[0].content)).toContainEqual([
    { type: 'image_url', image_url: { url: `data:image/jpeg;base64,${JPEG.toString('base64')}` } },
    { type: 'image_url', image_url: { url: PAGE } },
    { type: 'text', text: 'Which?' },
  ])
})

function published(answers) {
  const optional = { repetition_type: 'OPTIONAL' }
  const text = { type: 'BYTE_ARRAY', converted_type: 'UTF8', ...optional }
  const schema = [
    { name: 'root', num_children: 3 },
    { name: 'question', ...text },
    { name: 'image', num_children: 2, ...optional },
    { name: 'bytes', type: 'BYTE_ARRAY', ...optional },
    { name: 'path', ...text },
    { name: 'answers', converted_type: 'LIST', num_children: 1, ...optional },
    { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
    { name: 'element', ...text },
  ]
  const columnData = [
    { name: 'question', data: ['Who?'] },
    { name: 'image', data: [{ bytes: PNG, path: null }] },
    { name: 'answers', data: [answers] },
  ]
  return Buffer.from(parquetWriteBuffer({ schema, columnData }))
}

it('reads the published Parquet, and asks for a short answer', async () => {
  const server = await model(() => 'Ada')
  const dataset = save({ 'validation.parquet': published(['Lovelace', 'ada']) })()
  expect((await run({ ...server.flags, suites: 'docvqa', dataset })).score).toBe(100)
  const [image, question] = server.asked()[0].messages[0].content
  expect([image.image_url.url, question.text]).toEqual([PAGE, expect.stringMatching(/^Who\?\n./)])
})

it('skips the suite after the first refusals when the server takes no images', async () => {
  const server = await proxy(await simulator({ faults: ['no-images'] }))
  const record = await run({
    baseUrl: server.baseUrl,
    noWarmup: true,
    suites: 'docvqa',
    parallel: 2,
  })
  expect(new Set(outcomesOf(record))).toEqual(new Set(['skipped']))
  expect(record.cases[9].message).toMatch(/takes no images.*not a multimodal model/)
  expect(server.requests.filter(isCompletion)).toHaveLength(2)
  expect(exitCodeOf(record)).toBe(3)
})

it('errs on one page that the server cannot read, and asks the others', async () => {
  let asked = 0
  const server = await proxy(await simulator(), (request, response) => {
    if (!isCompletion(request) || ++asked !== 2) return false
    json(response, { error: { message: 'This image format is not supported' } }, 400)
    return true
  })
  const record = await run({ baseUrl: server.baseUrl, noWarmup: true, suites: 'docvqa', limit: 3 })
  expect(outcomesOf(record)).toEqual(['pass', 'http-error', 'pass'])
})

it('names the row whose image or answers are missing', async () => {
  const line = (name) => jsonLines([{ prompt: 'Who?', image_files: [name], answers: ['x'] }])
  const path = save({
    'a.jsonl': line('gone.png'),
    'b.jsonl': line('b.jsonl'),
    'c.jsonl': line('https://pages.invalid/a.png'),
    'test.parquet': published(null),
  })
  const start = (name) => run({ simulator: true, suites: 'docvqa', dataset: path(name) })
  await expect(start('a.jsonl')).rejects.toThrow(/a\.jsonl:1: cannot read an image.*gone\.png/)
  await expect(start('b.jsonl')).rejects.toThrow(/b\.jsonl:1: .* is not an image/)
  await expect(start('c.jsonl')).rejects.toThrow(/c\.jsonl:1: .* is not local/)
  await expect(start('test.parquet')).rejects.toThrow(/row 1: answers.*validation split/)
})
