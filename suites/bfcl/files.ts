import { readdirSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { UsageError } from '../../src/errors.ts'
import { listAt, textAt, valueAt } from '../../src/json.ts'

const CATEGORY =
  /^(?:live_)?(?:simple(?:_python)?|multiple|parallel(?:_multiple)?|irrelevance|relevance)$/
const SUPPORTED =
  'The bfcl suite runs the single-turn Python categories: simple, multiple, parallel, ' +
  'parallel_multiple, irrelevance, and their live forms.'

function categoryOfFile(path: string): string {
  return /^BFCL_v\d+_(\w+)\.jsonl?$/i.exec(basename(path))?.[1] ?? ''
}

/** A file stands for itself, and a folder for the files in it that this suite can run. */
export function listQuestionFiles(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path]
  const names = readdirSync(path).filter((name) => CATEGORY.test(categoryOfFile(name)))
  if (names.length > 0) return names.sort().map((name) => join(path, name))
  throw new UsageError(
    `${path} holds no single-turn file such as BFCL_v4_simple_python.json. ${SUPPORTED}`,
  )
}

/** A row's id starts with its category, so a file may have any name. */
export function categoryOfRow(row: unknown, path: string, where: string): string {
  const named = textAt(row, 'id')?.replace(/_[\d-]+$/, '') ?? ''
  if (listAt(row, 'question').length > 1 || valueAt(row, 'involved_classes')) {
    throw new UsageError(
      `${where}: this is a multi-turn row, which only BFCL's own Python back ends can run. ${SUPPORTED}`,
    )
  }
  if (valueAt(row, 'ground_truth') && !valueAt(row, 'question')) {
    throw new UsageError(
      `${where}: this row is an answer. Give --dataset the questions, one folder above possible_answer.`,
    )
  }
  const category = [named, categoryOfFile(path)].find((name) => CATEGORY.test(name))
  if (category) return category
  throw new UsageError(
    `${where}: neither the row's id nor the file's name gives a category that can be run, as ` +
      `the id "parallel_7" does. ${SUPPORTED}`,
  )
}
