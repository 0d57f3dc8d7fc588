import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { readParquet } from '../../src/files/parquet/read-parquet.ts'
import { createRandom } from '../../src/random.ts'
import { anls } from '../../suites/docvqa/anls.ts'
import { NOUNS } from '../../suites/graded/words.ts'
import { sequenceRatio } from '../../suites/mrcr/sequence-ratio.ts'
import { pythonBin } from '../live/provision.ts'
import { save } from '../suites/graded/support.ts'

function python(script, input) {
  const program = join(pythonBin('graded', 'anls', 'pyarrow'), 'python')
  const whole = `import json, sys\ndata = json.loads(sys.stdin.buffer.read())\n${script}`
  return JSON.parse(execFileSync(program, ['-c', whole], { input: JSON.stringify(input) }))
}

const ALPHABETS = [
  [...'ab'],
  [...'abcdefghijklmnopqrstuvwxyz ,.\n'],
  [...'aAßİıΣσς😀😁é漢 \t\u00a0\u001f\u0085\ufeff'],
  Array.from({ length: 150 }, (_, at) => String.fromCodePoint(0x1f600 + at)),
  NOUNS.map((noun) => `${noun} `),
]

/** A text and an edited copy, from empty to `longest` pieces. */
function pair(random, longest) {
  const alphabet = random.pick(ALPHABETS)
  const size = random.pick([random.int(0, longest), Math.min(longest, random.int(198, 202))])
  const original = Array.from({ length: size }, () => random.pick(alphabet))
  const rate = random.pick([0, 0.02, 0.2, 0.5, 1])
  const edit = (piece) => random.pick(['', random.pick(alphabet), piece + random.pick(alphabet)])
  const edited = original.map((piece) => (random.float() < rate ? edit(piece) : piece))
  return [edited.join(''), original.join('')]
}

it("gives the ratio of Python's difflib on 1,000 seeded pairs", () => {
  const pairs = Array.from({ length: 1000 }, (_, seed) => pair(createRandom('mrcr', seed), 500))
  const theirs = python(
    'from difflib import SequenceMatcher as M\nprint([M(None, a, b).ratio() for a, b in data])',
    pairs,
  )
  expect(pairs.map(([a, b]) => sequenceRatio(a, b))).toEqual(theirs)
  expect(new Set(theirs).size).toBeGreaterThan(500)
})

it('gives the score of the anls package on 1,000 seeded questions', () => {
  const questions = Array.from({ length: 1000 }, (_, seed) => {
    const random = createRandom('anls', seed)
    const [answer, gold] = pair(random, 12)
    return [answer, [pair(random, 12)[1], gold]]
  })
  const theirs = python(
    'from anls import anls_score\nprint([anls_score(a, gold) for a, gold in data])',
    questions,
  )
  expect(questions.map(([answer, gold]) => anls(answer, gold))).toEqual(theirs)
  expect(new Set(theirs).size).toBeGreaterThan(50)
})

it('reads the long values that pyarrow wrote, under each codec and page layout', async () => {
  const random = createRandom('parquet')
  const text = (words) => Array.from({ length: words }, () => random.pick(NOUNS)).join(' ')
  const values = [text(30_000), null, '', 'é😀', text(400_000), 'é😀', text(10_000)]
  const layouts = ['snappy', 'none', 'zstd', 'gzip'].flatMap((compression) => [
    { compression },
    { compression, data_page_version: '2.0', use_dictionary: false, row_group_size: 3 },
    { compression, data_page_version: '2.0', write_batch_size: 1, dictionary_pagesize_limit: 9 },
  ])
  const paths = python(
    `import pyarrow as pa, pyarrow.parquet as pq
folder, values, layouts = data
rows = [dict(n=n, image=dict(bytes=v if v is None else v.encode())) for n, v in enumerate(values)]
paths = [f'{folder}/{n}.parquet' for n in range(len(layouts))]
for path, layout in zip(paths, layouts): pq.write_table(pa.Table.from_pylist(rows), path, **layout)
print(json.dumps(paths))`,
    [save({})(), values, layouts],
  )
  for (const path of paths) {
    const rows = []
    for await (const row of readParquet(path, { bulk: ['image', 'bytes'], others: ['n'] })) {
      rows.unshift(row)
    }
    const read = rows.map((row) => row()).reverse()
    const same = read.map(({ n, image }) => (image?.toString() ?? null) === values[n])
    expect(same, path).toEqual(values.map(() => true))
  }
})
