import { z } from 'zod'
import { digest } from '../../src/digest.ts'
import { parseRow } from '../../src/files/json-lines.ts'
import { valueAt } from '../../src/json.ts'
import { shorten } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import { datasetSuite } from '../graded/dataset.ts'
import type { Row } from '../graded/rows.ts'
import { askAboutPages, BE_BRIEF, showPages } from './ask.ts'
import { generated } from './generate.ts'
import { readImage, toDataUrl } from './images.ts'

const oneOrMore = <T>(item: z.ZodType<T>) =>
  z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).min(1))

const answers = oneOrMore(z.union([z.string(), z.number().transform(String)]))
const lineSchema = z.object({
  prompt: z.string().min(1),
  image_files: oneOrMore(z.string().min(1)),
  answers,
})
const publishedSchema = z.object({ question: z.string(), image: z.instanceof(Buffer), answers })

export const suite = datasetSuite({
  version: 1,
  parquet: { bulk: ['image', 'bytes'], others: ['question', 'answers'] },
  parse(value, row, root) {
    const { urls, text, gold } = readRow(value, row, root)
    const title = oneLine(shorten(text.replace(BE_BRIEF, ''), 100))
    // Questions about the same pages are not independent.
    const outline = { title, cluster: digest(urls) }
    return { messages: showPages(urls, text), gold, solution: gold[0] ?? '', outline }
  },
  planRows: (entries) =>
    entries.map(({ outline, revision, load }, index) => ({
      ...outline,
      scenario: `question:${index + 1}`,
      revision,
      run: (context) => askAboutPages(context, load),
    })),
  withoutData: generated,
})

function readRow(value: unknown, row: Row, root: string) {
  if (Buffer.isBuffer(valueAt(value, 'image'))) {
    const expected = 'Give the validation split: the test split has no answers.'
    const { image, question, answers } = parseRow(publishedSchema, value, row.where, expected)
    const urls = [toDataUrl(image, `${row.where}: its image`)]
    return { urls, text: question + BE_BRIEF, gold: answers }
  }
  const expected = 'A DocVQA row has prompt, image_files and answers.'
  const line = parseRow(lineSchema, value, row.where, expected)
  const urls = line.image_files.map((name) => readImage(name, row, root))
  return { urls, text: line.prompt, gold: line.answers }
}
