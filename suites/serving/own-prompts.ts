import { basename } from 'node:path'
import { z } from 'zod'
import { digest } from '../../src/digest.ts'
import { UsageError } from '../../src/errors.ts'
import { parseRow, readJsonLines } from '../../src/files/json-lines.ts'
import { describeLine } from '../../src/files/read-lines.ts'
import { perRun } from '../../src/memoize.ts'
import { contextFor } from '../../src/run/dataset-path.ts'
import type { Dataset, PlanContext } from '../../src/run/suite.ts'
import { tokens } from '../../src/settings/fields.ts'
import { selectedSuites, traitsOf } from '../../src/settings/suite-registry.ts'

/** The `custom` dataset of `vllm bench serve`. */
const rowSchema = z.object({
  prompt: z.string().regex(/\S/, 'it is empty'),
  output_tokens: tokens().nullish(),
})
const EXPECTED = 'A line looks like {"prompt": "Explain tides.", "output_tokens": 256}.'

export interface OwnPrompts extends Dataset {
  rows: z.output<typeof rowSchema>[]
}

/** The user's prompts, if `dataset` gives this suite any. */
export const ownPromptsOf = perRun((context: PlanContext) => load(pathsOf(context)))

/** Beside a suite that may need data, a path without `serving=` is that suite's. */
function pathsOf(context: PlanContext): string[] {
  const { settings, wanted } = context
  const alone = wanted
    ? wanted.some(({ scenario }) => scenario.startsWith('custom'))
    : selectedSuites(settings).every((name) => name === 'serving' || !traitsOf(name).readsDataset)
  const dataset = settings.dataset?.filter((path) => alone || path.startsWith('serving='))
  return contextFor('serving', { ...context, settings: { ...settings, dataset } }).dataset
}

async function load(paths: string[]): Promise<OwnPrompts | undefined> {
  if (paths.length === 0) return undefined
  const rows: OwnPrompts['rows'] = []
  for (const path of paths) {
    const before = rows.length
    for await (const { value, place } of readJsonLines(path, 'the prompts')) {
      rows.push(parseRow(rowSchema, value, describeLine(place), EXPECTED))
    }
    if (rows.length === before) throw new UsageError(`${path} holds no prompt. ${EXPECTED}`)
  }
  const label = paths.map((path) => basename(path)).join(', ')
  return { rows, label, hash: digest(rows.map(digest)) }
}
