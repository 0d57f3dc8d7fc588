import { parquetWriteBuffer } from 'hyparquet-writer'
import { expect, it } from 'vitest'
import { binOf } from '../../../suites/mrcr/index.ts'
import { sequenceRatio } from '../../../suites/mrcr/sequence-ratio.ts'
import { chunk, sse } from '../../client/support.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { isCompletion, proxy, simulator } from '../../support/servers.ts'
import { jsonLines, model, mrcrRow, save } from '../graded/support.ts'

const FOX = 'the quick brown fox jumps over the lazy dog. '.repeat(6)

it.each([
  ['abcd', 'bcde', 0.75],
  ['tide', 'diet', 0.25],
  ['diet', 'tide', 0.5],
  ['', '', 1],
  ['a😀b', 'a😀c', 2 / 3],
  [FOX.replace('quick', 'slow'), FOX, 0.014842300556586271],
  [FOX, FOX, 1],
  [`\n${FOX}`, FOX, 0],
])("gives difflib's ratio for pair %#", (a, b, ratio) => {
  expect(sequenceRatio(a, b)).toBe(ratio)
})

it('closes each bin at its upper end', () => {
  expect([10, 4095, 4096, 8192, 8193].map(binOf)).toEqual([4096, 4096, 8192, 8192, 16_384])
})

it.each([
  ['Xy7abcd', {}, { outcome: 'pass', score: 1 }],
  ['Xy7bcde', {}, { outcome: 'partial', score: 0.75 }],
  ['abcd', {}, { score: 0, metrics: { prefixMissing: 1 } }],
  ['\nXy7abcd', {}, { score: 0, message: expect.stringMatching(/prefix missing.*--mrcr-trim/) }],
  ['\nXy7abcd\n', { mrcrTrim: true }, { outcome: 'pass' }],
])('grades the reply %j with %j', async (said, flags, expected) => {
  const server = await model(() => said)
  const dataset = save({ 'm.jsonl': jsonLines([mrcrRow('abcd')]) })('m.jsonl')
  const record = await run({ ...server.flags, suites: 'mrcr', dataset, ...flags })
  expect(record.cases[0]).toMatchObject(expected)
  expect(server.asked()[0].messages).toEqual(JSON.parse(mrcrRow('abcd').prompt))
})

const ROWS = [
  mrcrRow('la la '.repeat(200)),
  mrcrRow('é😀', { needles: 4, padding: 6000 }),
  mrcrRow('long', { padding: 60_000 }),
]
const parquet = (rows, options) => {
  const columnData = Object.keys(rows[0]).map((name) => ({
    name,
    data: rows.map((row) => (name === 'n_needles' ? BigInt(row[name]) : row[name])),
  }))
  return Buffer.from(parquetWriteBuffer({ columnData, ...options }))
}

it('reads Parquet and JSON Lines alike, and skips the rows that do not fit', async () => {
  const path = save({
    'm.jsonl': jsonLines(ROWS),
    'snappy.parquet': parquet(ROWS),
    'plain.parquet': parquet(ROWS, { codec: 'UNCOMPRESSED', rowGroupSize: 2 }),
  })
  const hashes = new Set()
  for (const name of ['m.jsonl', 'snappy.parquet', 'plain.parquet']) {
    const flags = { simulator: true, contextSize: '32k', suites: 'mrcr', dataset: path(name) }
    const record = await run(flags)
    expect(
      record.cases.map(({ scenario, length, outcome }) => [scenario, length, outcome]),
    ).toEqual([
      ['2needle:1', 4096, 'pass'],
      ['4needle:1', 8192, 'pass'],
      ['2needle:2', 65_536, 'skipped'],
    ])
    hashes.add(record.datasets.mrcr.hash)
  }
  expect(hashes.size).toBe(1)
})

it('picks bins with --lengths, and tells what fits without a tokenizer route', async () => {
  const server = await model(() => 'Xy7é😀', { window: 50_000 })
  const dataset = save({ 'm.jsonl': jsonLines(ROWS) })('m.jsonl')
  const record = await run({ ...server.flags, suites: 'mrcr', dataset, lengths: '8k 64k' })
  expect(outcomesOf(record)).toEqual(['pass', 'skipped'])
})

it('names the file and place of a bad row', async () => {
  const good = mrcrRow('abcd')
  const path = save({
    'a.jsonl': jsonLines([good, { ...good, answer: 'abcd' }]),
    'b.parquet': parquet([good, { ...good, prompt: null }]),
    'c.parquet': parquet(ROWS).subarray(0, 500),
    'd.parquet': parquet([{ text: 'x' }]),
    'e.parquet': 'version https://git-lfs.github.com/spec/v1\n',
  })
  const start = (name) => run({ simulator: true, suites: 'mrcr', dataset: path(name) })
  await expect(start('a.jsonl')).rejects.toThrow(/a\.jsonl:2: answer: it does not begin/)
  await expect(start('b.parquet')).rejects.toThrow(/b\.parquet, row 2: prompt/)
  await expect(start('c.parquet')).rejects.toThrow(/Download it again/)
  await expect(start('d.parquet')).rejects.toThrow(/has the columns text/)
  await expect(start('e.parquet')).rejects.toThrow(/Git LFS/)
})

it('generates conversations of the length asked for, and labels them as its own', async () => {
  const flags = { simulator: true, suites: 'mrcr', lengths: '2k 16k', samples: 3 }
  const record = await run(flags)
  expect(record.scores).toEqual([{ suite: 'mrcr', score: 100, scored: 18, total: 18 }])
  expect(record.datasets.mrcr.label).toMatch(/not the published dataset/)
  for (const { promptTokens, length } of record.cases) {
    expect(Math.abs(promptTokens / length - 1)).toBeLessThan(0.02)
  }
})

it("takes white space after reasoning as the template's", async () => {
  const dataset = save({ 'm.jsonl': jsonLines([mrcrRow('abcd')]) })('m.jsonl')
  const { baseUrl } = await proxy(await simulator(), (request, response) => {
    const reply = sse(chunk({ reasoning: 'Hm.' }), chunk({ content: '\n\nXy7abcd' }, 'stop'))
    return isCompletion(request) && response.end(reply)
  })
  const record = await run({ baseUrl, suites: 'mrcr', dataset })
  expect(record.cases[0]).toMatchObject({ outcome: 'pass', warnings: [] })
})
