import { basename, dirname, extname } from 'node:path'
import { z } from 'zod'
import { UsageError } from '../../src/errors.ts'
import { parseRow } from '../../src/files/json-lines.ts'
import { groupBy } from '../../src/group-by.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { didYouMean } from '../../src/text/nearest.ts'
import { askRow } from '../graded/ask.ts'
import { type DatasetEntry, datasetSuite } from '../graded/dataset.ts'
import { pointAt } from '../graded/grid.ts'
import type { RulerSettings } from './definition.ts'
import { generated } from './generate.ts'
import { graderOf } from './grade.ts'
import { TASKS } from './tasks/index.ts'

const rowSchema = z.object({
  input: z.string().min(1),
  outputs: z.array(z.string().min(1)).min(1),
  length: z.number().positive(),
  answer_prefix: z.string().nullish(),
})

/** A row's `index` is no id: the needle tasks overwrite it with the answer's offset. */
export const suite = datasetSuite({
  version: 1,
  parse(value, { where }) {
    const row = parseRow(rowSchema, value, where, 'A RULER row has input, outputs and length.')
    return {
      messages: [{ role: 'user', content: row.input + (row.answer_prefix ?? '') }],
      gold: row.outputs,
      solution: row.outputs.join(', '),
      outline: { tokens: row.length },
    }
  },
  planRows,
  withoutData: generated,
})

/** Plans the files of RULER's own generator, which lie at `LENGTH/data/TASK/validation.jsonl`. */
function planRows(
  entries: DatasetEntry<{ tokens: number }>[],
  context: PlanContext<RulerSettings>,
): CaseSpec[] {
  const counts = new Map<string, number>()
  const specs = [...groupBy(entries, ({ row }) => row.path)].flatMap(([path, rows]) => {
    const task = taskOf(path)
    const longest = rows.reduce((most, { outline }) => Math.max(most, outline.tokens), 0)
    const length = lengthOf(path, longest)
    return rows.map(({ row, revision, load }): CaseSpec => {
      const sample = (counts.get(`${task} ${length}`) ?? 0) + 1
      counts.set(`${task} ${length}`, sample)
      return {
        scenario: pointAt(task, length, sample).scenario,
        title: `answers ${task}/${basename(row.where)}`,
        category: task,
        length,
        revision,
        run: async (running) => askRow(running, await load(), graderOf(task)),
      }
    })
  })
  return context.wanted ? specs : select(specs, context.settings)
}

function select(specs: CaseSpec[], { rulerTasks, lengths }: RulerSettings): CaseSpec[] {
  const tasks = [...new Set(specs.flatMap(({ category }) => category ?? []))]
  const sizes = [...new Set(specs.map(({ length }) => length))]
  const task = rulerTasks?.find((name) => !tasks.includes(name))
  if (task) throw new UsageError(`the RULER dataset has no task ${task}.${didYouMean(task, tasks)}`)
  if (lengths && !lengths.some((length) => sizes.includes(length))) {
    throw new UsageError(
      `the RULER dataset has only the lengths ${sizes.join(', ')}. Fix --lengths.`,
    )
  }
  return specs.filter(
    ({ category = '', length = 0 }) =>
      (rulerTasks?.includes(category) ?? true) && (lengths?.includes(length) ?? true),
  )
}

function taskOf(path: string): string {
  const [file, folder] = [basename(path, extname(path)), basename(dirname(path))]
  const inFolder = Object.hasOwn(TASKS, folder) || /^(validation|test)$/.test(file)
  return (inFolder ? folder : file).replace(/[^\p{L}\p{N}_]+/gu, '_')
}

/** Rows fall a little short of the length that they were made for, which only the path tells. */
function lengthOf(path: string, longest: number): number {
  const named = path
    .split(/[\\/]/)
    .map(Number)
    .findLast((length) => length >= longest && length <= longest * 4)
  return named ?? 2 ** Math.ceil(Math.log2(longest))
}
