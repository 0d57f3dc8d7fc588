import { basename } from 'node:path'
import { defectsOf, driftOf, imageOf } from '../../../reporters/history/measures.ts'
import { trendPage } from '../../../reporters/history/trend-page.ts'
import { htmlPage } from '../../../reporters/html/html-page.ts'
import { markdownPage } from '../../../reporters/markdown/markdown-page.ts'
import type { Page } from '../../../reporters/page/blocks.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { terminalPage } from '../../../reporters/terminal/terminal-page.ts'
import { UsageError } from '../../errors.ts'
import { type StoredRun, targetOfRunId } from '../../run/stored-run.ts'
import { plural } from '../../text/format.ts'
import { didYouMean } from '../../text/nearest.ts'
import { chooseFormat, deliver, type OutputOptions } from './deliver.ts'
import {
  foldersOfTarget,
  type LibraryOptions,
  noRuns,
  openIfReadable,
  openLibrary,
} from './run-library.ts'

interface HistoryOptions extends LibraryOptions, OutputOptions {
  last: number
  json?: true
}

export async function history(target: string | undefined, options: HistoryOptions): Promise<void> {
  const { last } = options
  const format = options.json
    ? 'json'
    : chooseFormat(options, ['terminal', 'markdown', 'html', 'json'])
  const library = await openLibrary(options)
  const folders = target === undefined ? library.folders : foldersOfTarget(library, target)
  if (library.folders.length === 0) return console.error(noRuns(library).message)
  if (target !== undefined && folders.length === 0) {
    const known = [...new Set(library.folders.map((folder) => targetOfRunId(basename(folder))))]
    const hint = didYouMean(target, known) || ` There are runs of ${known.join(', ')}.`
    throw new UsageError(`There is no run of ${target} in ${library.place}.${hint}`)
  }

  const runs = folders.slice(0, last).flatMap((folder) => openIfReadable(folder) ?? [])
  const page = (): Page => trendPage(runs.map(({ record }) => record))
  const renderers = {
    terminal: () => `${terminalPage(page(), options.output ? {} : optionsFor(process.stdout))}\n`,
    markdown: () => markdownPage(page()),
    html: () => htmlPage(page()),
    json: () => runs.map(jsonLine).join(''),
  }
  deliver(renderers[format](), options.output)
  if (folders.length > last) {
    console.error(
      `${plural(folders.length - last, 'older run')} not shown. Raise --last to see more.`,
    )
  }
}

function jsonLine({ folder, record }: StoredRun): string {
  const { id, target, startedAt, status, simulated, server, score, scores, speed, gate } = record
  const { replies, bad } = defectsOf(record)
  const trend = {
    image: imageOf(record),
    speed,
    kl: driftOf(record),
    replies,
    defects: Object.fromEntries(bad),
  }
  const line = { id, target, startedAt, status, simulated, server, score, scores, folder, ...trend }
  return `${JSON.stringify({ ...line, gate: gate?.verdict, label: record.settings.label })}\n`
}
