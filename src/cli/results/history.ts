import { basename } from 'node:path'
import { renderHistory } from '../../../reporters/terminal/history.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { UsageError } from '../../errors.ts'
import { targetOfRunId } from '../../run/stored-run.ts'
import { integer } from '../../settings/fields.ts'
import { plural } from '../../text/format.ts'
import { didYouMean } from '../../text/nearest.ts'
import { deliver } from './deliver.ts'
import {
  foldersOfTarget,
  type LibraryOptions,
  noRuns,
  openIfReadable,
  openLibrary,
} from './run-library.ts'

interface HistoryOptions extends LibraryOptions {
  last: string
  json?: true
}

export async function history(target: string | undefined, options: HistoryOptions): Promise<void> {
  const last = integer(1, 100_000).safeParse(options.last).data
  if (last === undefined) throw new UsageError('--last must be a whole number from 1 to 100000.')
  const library = await openLibrary(options)
  const folders = target === undefined ? library.folders : foldersOfTarget(library, target)
  if (library.folders.length === 0) return console.error(noRuns(library).message)
  if (target !== undefined && folders.length === 0) {
    const known = [...new Set(library.folders.map((folder) => targetOfRunId(basename(folder))))]
    const hint = didYouMean(target, known) || ` There are runs of ${known.join(', ')}.`
    throw new UsageError(`There is no run of ${target} in ${library.place}.${hint}`)
  }

  const runs = folders.slice(0, last).flatMap((folder) => openIfReadable(folder) ?? [])
  const lines = runs.map(({ folder, record }) => {
    const { id, target, startedAt, status, simulated, server, score, scores, gate } = record
    const line = { id, target, startedAt, status, simulated, server, score, scores, folder }
    return `${JSON.stringify({ ...line, gate: gate?.verdict, label: record.settings.label })}\n`
  })
  const records = runs.map(({ record }) => record)
  const table = (): string => `${renderHistory(records, optionsFor(process.stdout))}\n`
  deliver(options.json ? lines.join('') : table())
  if (folders.length > last) {
    console.error(
      `${plural(folders.length - last, 'older run')} not shown. Raise --last to see more.`,
    )
  }
}
