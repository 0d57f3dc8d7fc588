import { dirname } from 'node:path'
import { parquetWriteBuffer } from 'hyparquet-writer'
import { expect, it } from 'vitest'
import { finalNumber } from '../../../suites/gsm8k/final-number.ts'
import { findBreaches } from '../../../suites/ifeval/instructions.ts'
import { isWrittenIn, LANGUAGES } from '../../../suites/ifeval/language.ts'
import { chosenLetter } from '../../../suites/mmlu/chosen-letter.ts'
import { createProject } from '../../support/project.ts'
import { outcomesOf, run } from '../../support/run.ts'
import { INSTRUCTION_EXAMPLES } from './instruction-examples.ts'

function saved(files) {
  const { dir } = createProject(files, { bare: true })
  return `${dir}/${Object.keys(files)[0]}`
}
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n')
const ask = (suites, dataset) => run({ simulator: true, suites, dataset })

it.each([
  ['9 * 2 = 18\n#### 18', 18],
  ['So it is $\\boxed{18}$, for 9 eggs.', 18],
  ['\\boxed{\\$1{,}234.00}', 1234],
  ['\\boxed{\\frac{36}{2} \\text{ dollars}}', 18],
  ['#### 1. Count the eggs\n16 - 7 = 9\n#### Step 2\nShe makes $18.', 18],
  ['**Final Answer:**\n\nShe makes **$18** from 9 eggs.', 18],
  ['The answer is 9 * 2 = 18 (for 9 eggs). That took 2 steps.', 18],
  ['The answer is 17. No, wait.\n#### 18 dollars', 18],
  ['She makes **$18** a day from 9 eggs.', 18],
  ['The range is 10-18', 18],
  ['Answer: -$70,000', -70_000],
  ['<answer>18</answer> of 20', 18],
  ['The answer is 18 or 20.', undefined],
  ['I cannot tell.', undefined],
])('reads the number in %j', (reply, number) => {
  expect(finalNumber(reply)).toBe(number)
})

it.each([
  ['B', 'B'],
  ['b', 'B'],
  ['(C)', 'C'],
  ['**D. Oslo**\n\nIt lies in Norway.', 'D'],
  ['A. is wrong\nB. is wrong\nAnswer: **C**', 'C'],
  ['A. no\nB. no\nC. yes\n\nC', 'C'],
  ['A city in France is asked for. The correct answer is (B).', 'B'],
  ['$\\boxed{\\text{D}}$', 'D'],
  ['The answer is a town.', 'C'],
  ['Answer: A town', 'C'],
  ['Paris', 'B'],
  ['I would go with option B.', 'B'],
  ['#### A', 'A'],
  ['Answer: A or B', undefined],
  ['A. Rome\nB. Paris\nC. A town\nD. Oslo', undefined],
  ['A hard question. I do not know.', undefined],
])('reads the letter in %j', (reply, letter) => {
  expect(chosenLetter(reply, ['Rome', 'Paris', 'A town', 'Oslo'])).toBe(letter)
})

it.each(INSTRUCTION_EXAMPLES)('checks %s', (id, kwargs, right, wrong) => {
  expect(findBreaches(right, [{ id, kwargs }])).toEqual([])
  expect(findBreaches(wrong, [{ id, kwargs }])).toHaveLength(1)
})

it('tells each language from English', () => {
  for (const [language, [, sample]] of Object.entries(LANGUAGES)) {
    expect([language, isWrittenIn(sample, language)]).toEqual([language, true])
    expect([language, isWrittenIn(sample, 'en')]).toEqual([language, language === 'en'])
  }
})

it('passes a model that follows each instruction', async () => {
  const rows = INSTRUCTION_EXAMPLES.map(([id, kwargs]) => ({
    prompt: `Obey ${id}`,
    instruction_id_list: [id],
    kwargs: [{ num_bullets: null, ...kwargs }],
  }))
  const { cases } = await ask('ifeval', saved({ 'input.jsonl': lines(rows) }))
  expect(cases.map(({ message }) => message)).toEqual(rows.map(() => ''))
})

const MMLU = { question: 'Which, of these?', choices: ['a "b"', "it's", '3', 'd'], answer: 1 }
const CSV_ROW = `"Which, of these?","a ""b""",it's,3,d,B`

it('reads the same MMLU row from each form that people download', async () => {
  const parquet = parquetWriteBuffer({
    columnData: [
      { name: 'question', data: [MMLU.question] },
      { name: 'choices', data: [MMLU.choices] },
      { name: 'answer', data: [1n] },
    ],
  })
  const paths = [
    saved({ 'a.jsonl': lines([MMLU]) }),
    saved({ 'a.json': JSON.stringify([MMLU], null, 2) }),
    saved({ 'a.parquet': Buffer.from(parquet) }),
    saved({ 'a.csv': `,Question,A,B,C,D,Answer\r\n\r\n0,${CSV_ROW}\r\n` }),
    saved({
      'a.csv': `My copy\nquestion;a;b;c;d;answer\nWhich, of these?;"a ""b""";it's;3;d;B\n;;;;;`,
    }),
    saved({
      'a.csv': `question,choices,answer\n"Which, of these?","['a ""b""' ""it's""\n '3' 'd']",1`,
    }),
    dirname(dirname(saved({ 'test/law_test.csv': CSV_ROW, 'dev/law_dev.csv': 'x,1,2,3,4,A' }))),
  ]
  const records = []
  for (const path of paths) records.push(await ask('mmlu', path))
  expect(records.map(outcomesOf)).toEqual(paths.map(() => ['pass']))
  expect(new Set(records.map(({ datasets }) => datasets.mmlu.hash)).size).toBe(1)
  expect(records.at(-1).cases[0].category).toBe('law')
})

it('runs one GSM8K question by its id', async () => {
  const rows = [1, 2].map((n) => ({
    question: `What is ${n} thousand?`,
    answer: `So\n#### ${n},000`,
  }))
  const dataset = `gsm8k=${saved({ 'test.jsonl': lines(rows) })}`
  const { cases } = await run({ simulator: true, cases: 'gsm8k/q2#1', dataset })
  expect(cases).toMatchObject([{ id: 'gsm8k/q2#1', outcome: 'pass' }])
})

it.each([
  ['gsm8k', 'a.csv', 'question,answer\n"a\nb",1\nc,two', /a\.csv:4: answer: it does not end/],
  ['mmlu', 'a.jsonl', lines([MMLU, { ...MMLU, answer: 4 }]), /a\.jsonl:2: the answer must be/],
  [
    'ifeval',
    'a.csv',
    "prompt,instruction_id_list,kwargs\nHi,['startend:quotaton'],[{}]",
    /Did you mean/,
  ],
  ['mmlu', 'a.txt', '<html>Not found</html>', /is not JSON Lines, Parquet, or CSV/],
])('names the bad row of %s data', async (suite, name, text, message) => {
  await expect(ask(suite, saved({ [name]: text }))).rejects.toThrow(message)
})

it.each(['gsm8k', 'mmlu', 'ifeval'])('says how to get the data of %s', async (suite) => {
  await expect(ask(suite)).rejects.toThrow(new RegExp(`curl -L -o .*--dataset ${suite}=`, 's'))
})
