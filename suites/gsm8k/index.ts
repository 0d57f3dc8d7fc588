import { z } from 'zod'
import { parseRow } from '../../src/files/json-lines.ts'
import { accuracySuite } from '../graded/accuracy-suite.ts'
import { finalNumber } from './final-number.ts'

const INSTRUCTION = 'Work it out step by step, and end with a line of the form "#### <number>".'

const rowSchema = z.object({
  question: z.string().trim().min(1),
  answer: z
    .union([z.string(), z.number()])
    .transform((answer) => String(answer).split('####').at(-1) ?? '')
    .refine(
      (final) => /^\s*[-−$]*[\d,.\s]*\d\s*$/.test(final),
      'it does not end in "#### <number>"',
    )
    .transform(finalNumber),
})

export const suite = accuracySuite({
  name: 'gsm8k',
  version: 1,
  columns: ['question', 'answer'],
  source: { repository: 'openai/gsm8k', file: 'main/test-00000-of-00001.parquet' },
  parse(value, { where }) {
    const expected = 'A GSM8K row has a question and an answer.'
    const { question, answer } = parseRow(rowSchema, value, where, expected)
    const prompt = `${question}\n\n${INSTRUCTION}`
    return { prompt, gold: [String(answer)], solution: `#### ${answer}` }
  },
  grade(reply, [gold]) {
    const given = finalNumber(reply)
    const said = given === undefined ? 'It gave no single number' : `It answered ${given}`
    return { score: Number(given === Number(gold)), message: `${said}. The answer is ${gold}.` }
  },
})
