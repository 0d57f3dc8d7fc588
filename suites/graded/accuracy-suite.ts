import { extname } from 'node:path'
import { UsageError } from '../../src/errors.ts'
import type { Suite } from '../../src/run/suite.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { askAndGrade, type Grader } from './ask.ts'
import { type DatasetSuite, datasetSuite } from './dataset.ts'
import { charactersOf } from './measure.ts'
import type { Row } from './rows.ts'
import { readTableRows } from './table-rows.ts'

export interface AccuracyRow {
  prompt: string
  gold: string[]
  /** What a right model says. */
  solution: string
  category?: string
}

interface AccuracySuite extends Pick<DatasetSuite<unknown>, 'version'>, Pick<Grader, 'grade'> {
  name: string
  /** Of a CSV file that has no header. */
  columns: string[]
  /** The published file, on the Hugging Face Hub. */
  source: { repository: string; file: string }
  /** Throws a `UsageError` for a bad row. */
  parse(value: unknown, row: Row): AccuracyRow
}

/** No tokenizer takes more than a token for two characters of these prompts. */
const LEAST_CHARACTERS_PER_TOKEN = 2
const TEMPLATE_TOKENS = 256

/** A suite that asks each row of a published file in one message, and grades the reply. */
export function accuracySuite(suite: AccuracySuite): Suite {
  const { name, version, columns, source, grade } = suite
  return datasetSuite({
    version,
    readRows: (paths) => readTableRows(paths, columns),
    parse(value, row) {
      const { prompt, gold, solution, category } = suite.parse(value, row)
      const outline = { title: oneLine(shorten(prompt, 80)), category }
      return { messages: [{ role: 'user', content: prompt }], gold, solution, outline }
    },
    planRows: (entries) =>
      entries.map(({ outline, revision, load }, index) => ({
        ...outline,
        scenario: `q${index + 1}`,
        revision,
        async run(context) {
          const question = await load()
          // A bound is enough to give the reply all the room that a small window leaves for thinking.
          const most =
            charactersOf(question.messages) / LEAST_CHARACTERS_PER_TOKEN + TEMPLATE_TOKENS
          return askAndGrade(context, { question, size: { least: 0, most }, grade })
        },
      })),
    withoutData: {
      async plan() {
        const file = name + extname(source.file)
        throw new UsageError(
          `the ${name} suite needs its data. Download it with\n` +
            `  curl -L -o ${file} https://huggingface.co/datasets/${source.repository}/resolve/main/${source.file}\n` +
            `and add --dataset ${name}=${file}. JSON Lines, CSV and Parquet all do.`,
        )
      },
    },
  })
}
