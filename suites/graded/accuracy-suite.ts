import { UsageError } from '../../src/errors.ts'
import type { CaseContext } from '../../src/run/case.ts'
import type { Suite } from '../../src/run/suite.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { askAndGrade, type Grader } from './ask.ts'
import { datasetScanner, type Question } from './dataset.ts'
import type { Row } from './rows.ts'
import { readTableRows } from './table-rows.ts'

export interface AccuracyRow {
  prompt: string
  gold: string[]
  /** What a right model says. */
  solution: string
  category?: string
}

interface AccuracySuite extends Pick<Grader, 'grade'> {
  name: string
  /** Rises whenever the grader, or the prompt made from a row, changes. */
  version: number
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
  const scan = datasetScanner({
    suite: name,
    version,
    readRows: (paths) => readTableRows(paths, columns),
    parse(value, row) {
      const { prompt, gold, solution, category } = suite.parse(value, row)
      const outline = { title: oneLine(shorten(prompt, 80)), category }
      return { messages: [{ role: 'user', content: prompt }], gold, solution, outline }
    },
  })
  const ask = (context: CaseContext, question: Question) => {
    // A bound is enough to give the reply all the room that a small window leaves for thinking.
    const characters = String(question.messages[0]?.content).length
    const size = { least: 0, most: characters / LEAST_CHARACTERS_PER_TOKEN + TEMPLATE_TOKENS }
    return askAndGrade(context, { question, size, grade })
  }
  return {
    async plan(context) {
      const data = await scan(context)
      if (!data) {
        const file = `${name}.${source.file.split('.').at(-1)}`
        throw new UsageError(
          `the ${name} suite needs its data. Download it with\n` +
            `  curl -L -o ${file} https://huggingface.co/datasets/${source.repository}/resolve/main/${source.file}\n` +
            `and add --dataset ${name}=${file}. JSON Lines, CSV and Parquet all do.`,
        )
      }
      return data.entries.map(({ outline, revision, load }, index) => ({
        ...outline,
        scenario: `q${index + 1}`,
        revision,
        run: async (running) => ask(running, await load()),
      }))
    },
    async describeData(context) {
      const data = await scan(context)
      return data && { label: data.label, hash: data.hash }
    },
    createPlayer: async (context) => (await scan(context))?.play ?? (() => undefined),
  }
}
