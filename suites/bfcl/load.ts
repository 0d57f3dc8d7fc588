import { basename, dirname, join } from 'node:path'
import { UsageError } from '../../src/errors.ts'
import { parseRow, readJsonLines } from '../../src/files/json-lines.ts'
import { describeLine } from '../../src/files/read-lines.ts'
import { readText } from '../../src/files/read-text.ts'
import { categoryOfRow, listQuestionFiles } from './files.ts'
import { parseLiterals } from './literals.ts'
import {
  answerSchema,
  type BfclRow,
  type ExpectedCall,
  type FunctionDoc,
  questionSchema,
  wireName,
} from './row.ts'

const QUESTION_SHAPE = 'A BFCL row is {"id", "question": [[messages]], "function": [schemas]}.'
const ANSWER_SHAPE = 'A BFCL answer is {"id", "ground_truth": [{name: {parameter: [values]}}]}.'

type Answers = Map<string, { calls: Record<string, ExpectedCall['accepted']>[]; where: string }>

/** Reads and checks every row, so that a bad one stops the run before any request. */
export async function loadRows(paths: readonly string[]): Promise<BfclRow[]> {
  const rows: BfclRow[] = []
  const seen = new Map<string, string>()
  for (const path of new Set(paths.flatMap(listQuestionFiles))) {
    const answersPath = join(dirname(path), 'possible_answer', basename(path))
    const before = rows.length
    let answers: Answers | undefined
    for await (const { value, place } of readJsonLines(path, 'the dataset')) {
      const where = describeLine(place)
      const category = categoryOfRow(value, path, where)
      const parsed = parseRow(questionSchema, value, where, QUESTION_SHAPE)
      const { id, function: functions } = parsed
      refuseRepeat(id, where, seen.get(id))
      seen.set(id, where)

      const row = { id, category, messages: parsed.question[0], functions }
      if (category.endsWith('relevance')) {
        rows.push({ ...row, expected: category.endsWith('irrelevance') ? 'no call' : 'any call' })
        continue
      }
      answers ??= await loadAnswers(answersPath)
      const answer = answers.get(id)
      if (!answer) throw new UsageError(`${where}: ${answersPath} has no answer for ${id}. Add it.`)
      const expected = answer.calls.map((call) => toExpected(call, functions, answer.where))
      rows.push({ ...row, expected })
    }
    if (rows.length === before) throw new UsageError(`${path} has no rows. Check the download.`)
  }
  return rows
}

async function loadAnswers(path: string): Promise<Answers> {
  const what = 'the accepted answers'
  const lines = readText(path, what).split('\n')
  const answers: Answers = new Map()
  for await (const { place } of readJsonLines(path, what)) {
    const where = describeLine(place)
    const literals = parseLiterals(lines[place.line - 1]?.replace(/^\uFEFF/, '') ?? '')
    const { id, ground_truth: calls } = parseRow(answerSchema, literals, where, ANSWER_SHAPE)
    refuseRepeat(id, where, answers.get(id)?.where)
    answers.set(id, { calls, where })
  }
  return answers
}

function refuseRepeat(id: string, where: string, earlier: string | undefined): void {
  if (earlier) throw new UsageError(`${where}: the id ${id} is at ${earlier} too. Keep one.`)
}

function toExpected(
  call: Record<string, ExpectedCall['accepted']>,
  functions: readonly FunctionDoc[],
  where: string,
): ExpectedCall {
  const [[name, accepted] = ['', {}]] = Object.entries(call)
  const doc = functions.find((candidate) => candidate.name === wireName(name))
  if (doc) return { function: doc, accepted }
  throw new UsageError(
    `${where}: the answer calls ${name}, which its question does not offer. Take both files from one release.`,
  )
}
