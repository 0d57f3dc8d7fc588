import { basename } from 'node:path'
import { z } from 'zod'
import { UsageError } from '../../src/errors.ts'
import { parseRow } from '../../src/files/json-lines.ts'
import { isRecord } from '../../src/json.ts'
import { accuracySuite } from '../graded/accuracy-suite.ts'
import { fromListCell } from '../graded/list-cell.ts'
import { chosenLetter, LETTERS } from './chosen-letter.ts'

const INSTRUCTION = 'Think it through, and end with a line of the form "Answer: <letter>".'
const EXPECTED = 'An MMLU row has a question, choices (or columns A to D) and an answer.'

const cell = z.union([z.string(), z.number()]).transform((value) => String(value).trim())

/** The original files, the Hub's and the common re-exports each name their columns differently. */
const rowSchema = z.preprocess(
  (row) => {
    if (!isRecord(row)) return row
    const columns = LETTERS.map((letter) => row[letter.toLowerCase()])
    return {
      question: row.question ?? row.input,
      choices: fromListCell(row.choices ?? row.options) ?? columns.filter((c) => c !== undefined),
      answer: row.answer ?? row.target,
      subject: row.subject ?? row.category,
    }
  },
  z.object({
    question: z.string().trim().min(1),
    choices: z.array(cell).min(2).max(LETTERS.length),
    answer: cell,
    subject: z.string().trim().nullish(),
  }),
)

export const suite = accuracySuite({
  name: 'mmlu',
  version: 1,
  columns: ['question', 'a', 'b', 'c', 'd', 'answer'],
  source: { repository: 'cais/mmlu', file: 'all/test-00000-of-00001.parquet' },
  parse(value, { where, path }) {
    const { question, choices, answer, subject } = parseRow(rowSchema, value, where, EXPECTED)
    const letters = LETTERS.slice(0, choices.length)
    const letter = /^\d/.test(answer) ? letters[Number(answer)] : answer.toUpperCase()
    if (!letter || !letters.includes(letter)) {
      throw new UsageError(
        `${where}: the answer must be a letter from A to ${letters.at(-1)}, or a number from 0 to ${letters.length - 1}.`,
      )
    }
    const listed = choices.map((choice, at) => `${letters[at]}. ${choice}`).join('\n')
    return {
      prompt: `${question}\n\n${listed}\n\n${INSTRUCTION}`,
      gold: [letter, ...choices],
      solution: `Answer: ${letter}`,
      category: subject || /^(.+)_(?:test|val|dev)\.csv$/.exec(basename(path))?.[1],
    }
  },
  grade(reply, [gold, ...choices]) {
    const given = chosenLetter(reply, choices)
    const said = given ? `It chose ${given}` : 'It chose no single letter'
    return { score: Number(given === gold), message: `${said}. The answer is ${gold}.` }
  },
})
