import { expect, it } from 'vitest'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { createRandom } from '../../../src/random.ts'
import { ADJECTIVES, NOUNS } from '../../../suites/graded/words.ts'
import { solve, splitPrompt } from '../../../suites/ruler/solve.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { countTokens, jsonLines, model, save } from '../graded/support.ts'

/** A corpus in the three published shapes, with questions that a program can answer by reading. */
function corpus() {
  const random = createRandom('corpus')
  const prose = (count) =>
    Array.from(
      { length: count },
      () => `A ${random.pick(ADJECTIVES)} ${random.pick(NOUNS)} came by.`,
    )
  const paragraph = (at) => ({
    context: `${prose(8).join(' ')} Box ${at} holds item-${at}x.`,
    qas: [
      { question: `What does box ${at} hold?`, answers: [{ text: `item-${at}x` }, { text: '.' }] },
      { question: 'Who knows?', answers: [], is_impossible: true },
    ],
  })
  const article = (at) => ({ paragraphs: [0, 1, 2].map((offset) => paragraph(at * 3 + offset)) })
  const hops = (at) => ({
    question: `What does the box of owner ${at} hold?`,
    answer: at % 2 ? 'no' : `item-${at}y`,
    context: [
      [`Owner ${at}`, [`Owner ${at} has box ${at + 500}. `, ...prose(5)]],
      [`Box ${at + 500}`, [`Box ${at + 500} holds item-${at}y. `, ...prose(5)]],
    ],
  })
  const range = [...Array(40).keys()]
  const path = save({
    'essay.txt': prose(300).join(' '),
    'squad.json': JSON.stringify({ data: range.map(article) }),
    'hotpot.json': JSON.stringify(range.map(hops)),
  })
  return ['essay.txt', 'squad.json', 'hotpot.json'].map((name) => path(name))
}

function readOnly(prompt) {
  const { text, question } = splitPrompt(prompt)
  const owner = /owner (\d+)/.exec(question)?.[1]
  const box = owner
    ? text.match(`Owner ${owner} has box (\\d+)`)[1]
    : /box (\d+)/.exec(question)?.[1]
  return box ? text.match(`Box ${box} holds ([\\w-]+)`)[1] : solve(text, question)
}

function expectSized({ cases }) {
  const off = cases.filter(({ promptTokens, length }) => Math.abs(promptTokens / length - 1) > 0.02)
  expect(off.map(({ id, promptTokens }) => `${id} ${promptTokens}`)).toEqual([])
}

it('is solved from the prompt alone on all 13 tasks, sized by small probes to within 2%', {
  tags: 'slow',
}, async () => {
  const server = await model(readOnly)
  const flags = { suites: 'ruler', lengths: '1k 4k 32k', samples: 2, corpus: corpus() }
  const record = await run({ ...server.flags, ...flags })
  expect(record.lengths[0].categories).toHaveLength(13)
  expect(record.scores).toEqual([{ suite: 'ruler', score: 100, scored: 78, total: 78 }])
  expectSized(record)
  expect(Math.max(...server.probes().map(({ messages }) => countTokens(messages)))).toBeLessThan(
    10_000,
  )
})

it('gives a clueless model 0 on all 13 tasks, sized by the tokenizer to within 2%', async () => {
  const flags = { suites: 'ruler', lengths: '512 4k', samples: 2, corpus: corpus() }
  const record = await run({ simulator: true, fault: 'clueless', ...flags })
  expect(record.scores).toEqual([{ suite: 'ruler', score: 0, scored: 52, total: 52 }])
  expect(record.lengths[0].effective.length).toBeNull()
  expectSized(record)
})

it('sizes a short prompt to within 2% although its lines are long', async () => {
  const { flags } = await model(readOnly)
  const tasks = { suites: 'ruler', rulerTasks: 'niah_multikey_3', lengths: 512, samples: 6 }
  const record = await run({ ...flags, ...tasks })
  expect(record.score).toBe(100)
  expectSized(record)
})

it('reports the effective length, and skips the lengths that do not fit', async () => {
  const record = await run({
    simulator: true,
    fault: 'forgets-above=5000',
    contextSize: '16k',
    suites: 'ruler',
    lengths: '2k 4k 8k 16k',
    rulerTasks: 'vt qa_1',
    corpus: corpus(),
    samples: 1,
  })
  expect(record.lengths[0].overall.map(({ score }) => score)).toEqual([100, 100, 0, null])
  expect(record.cases.at(-1)).toMatchObject({
    outcome: 'skipped',
    message: expect.stringMatching(/window of 16,384/),
  })
  expect(renderReport(record)).toMatch(/vt +100\.0 +100\.0 +0\.0 +-[\s\S]*Effective length: 4K/)
})

it('sends a case the same prompt alone as in company, and another under another seed', async () => {
  const promptOf = async (flags) => {
    const server = await model(() => 'no idea')
    await run({ ...server.flags, suites: 'ruler', ...flags })
    return server.asked().map(({ messages }) => messages)
  }
  const alone = (await promptOf({ cases: 'ruler/fwe:2048:2#1' })).at(-1)
  expect(await promptOf({ lengths: '1k 2k', samples: 2 })).toContainEqual(alone)
  expect(await promptOf({ cases: 'ruler/fwe:2048:2#1', seed: 1 })).not.toContainEqual(alone)
})

it("reads the files of RULER's generator, by task and length", async () => {
  const row = (outputs, length) => ({
    index: 7,
    input: 'Q?',
    answer_prefix: ' A:',
    outputs,
    length,
  })
  const path = save({
    '4096/data/qa_1/validation.jsonl': jsonLines([row(['Paris', 'Lutetia'], 1900)]),
    '4096/pred/qa_1.jsonl': jsonLines([row(['Paris'], 1900)]),
    '8192/data/niah_multivalue/validation.jsonl': jsonLines([
      row(['paris', 'rome'], 8100),
      row(['rome'], 8000),
    ]),
  })
  const server = await model(() => 'PARIS')
  const record = await run({ ...server.flags, suites: 'ruler', dataset: path() })
  expect(record.cases.map(({ scenario, score }) => [scenario, score])).toEqual([
    ['qa_1:4096:1', 1],
    ['niah_multivalue:8192:1', 0.5],
    ['niah_multivalue:8192:2', 0],
  ])
  expect(server.asked().map(({ messages }) => messages)).toContainEqual([
    { role: 'user', content: 'Q? A:' },
  ])
  const short = await run({ ...server.flags, suites: 'ruler', dataset: path(), lengths: '4k' })
  expect(outcomesOf(short)).toEqual(['pass'])
})

it('refuses bad input before any request', async () => {
  const server = await model(() => '')
  const path = save({ 'vt.jsonl': '\n{"input":"x","length":9}\n', 'squad.json': '{"data":' })
  const start = (flags) => run({ ...server.flags, suites: 'ruler', ...flags })
  await expect(start({ rulerTasks: 'qa_2' })).rejects.toThrow(/HotpotQA.*--corpus/)
  await expect(start({ rulerTasks: 'cwee' })).rejects.toThrow(/Did you mean cwe/)
  await expect(start({ dataset: path('vt.jsonl') })).rejects.toThrow(/vt\.jsonl:2: outputs/)
  await expect(start({ dataset: path('none.jsonl') })).rejects.toThrow(/Cannot read the dataset/)
  await expect(start({ corpus: path('squad.json') })).rejects.toThrow(/not one JSON value/)
  expect(server.requests).toEqual([])
})
