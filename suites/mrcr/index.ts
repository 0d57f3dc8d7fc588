import { basename } from 'node:path'
import { z } from 'zod'
import { parseRow } from '../../src/files/json-lines.ts'
import { groupBy } from '../../src/group-by.ts'
import { tryParseJson } from '../../src/json.ts'
import type { CaseSpec } from '../../src/run/case.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { askRow } from '../graded/ask.ts'
import { datasetSuite } from '../graded/dataset.ts'
import { charactersOf } from '../graded/measure.ts'
import type { MrcrSettings } from './definition.ts'
import { generated } from './generate.ts'
import { graderFor, revisionWith } from './grade.ts'

/** The published bins count o200k tokens. A plan has no tokenizer, so it goes by characters. */
const CHARACTERS_PER_TOKEN = 4.9
const LOWEST_BIN = 4096

const EXPECTED = 'An MRCR row has prompt, answer, random_string_to_prepend and n_needles.'

const messagesSchema = z
  .array(z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() }), {
    error: 'expected a list of chat messages, or the JSON text of one',
  })
  .min(1)

const rowSchema = z
  .object({
    prompt: z.preprocess(
      (value) =>
        typeof value === 'string' || Buffer.isBuffer(value) ? tryParseJson(String(value)) : value,
      messagesSchema,
    ),
    answer: z.string(),
    random_string_to_prepend: z.string().min(1),
    n_needles: z.preprocess(
      (value) => (typeof value === 'bigint' || typeof value === 'string' ? Number(value) : value),
      z.int().positive(),
    ),
  })
  .refine((row) => row.answer.startsWith(row.random_string_to_prepend), {
    path: ['answer'],
    error: 'it does not begin with random_string_to_prepend',
  })

export const suite = datasetSuite({
  version: 1,
  parquet: { bulk: ['prompt'], others: ['answer', 'random_string_to_prepend', 'n_needles'] },
  parse(value, { where }) {
    const row = parseRow(rowSchema, value, where, EXPECTED)
    const { prompt: messages, answer, random_string_to_prepend: prefix } = row
    const tokens = (charactersOf(messages) + answer.length) / CHARACTERS_PER_TOKEN
    return {
      messages,
      gold: [prefix, answer.slice(prefix.length)],
      solution: answer,
      outline: { needles: row.n_needles, bin: binOf(tokens) },
    }
  },
  planRows(entries, { settings, wanted }: PlanContext<MrcrSettings>) {
    // Here 4k names the bin that ends at 4,096, as it does in the report.
    const bins = wanted ? undefined : settings.lengths?.map((length) => binOf(length - 0.5))
    return [...groupBy(entries, ({ outline }) => `${outline.needles}needle`)]
      .flatMap(([category, rows]) =>
        rows.map(
          ({ row, outline, revision, load }, index): CaseSpec<MrcrSettings> => ({
            scenario: `${category}:${index + 1}`,
            title: `repeats the right piece of ${basename(row.where)}`,
            category,
            length: outline.bin,
            revision: revisionWith(revision, settings.mrcrTrim),
            run: async (context) => askRow(context, await load(), graderFor(context)),
          }),
        ),
      )
      .filter(({ length = 0 }) => bins?.includes(length) ?? true)
  },
  withoutData: generated,
})

/** A bin's upper end: [4096, 8192], (8192, 16384] and so on. Shorter rows share a bin of their own. */
export function binOf(tokens: number): number {
  if (tokens < LOWEST_BIN) return LOWEST_BIN
  return Math.max(2 * LOWEST_BIN, 2 ** Math.ceil(Math.log2(tokens)))
}
