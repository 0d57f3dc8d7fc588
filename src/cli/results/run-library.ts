import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { isUsageError, UsageError } from '../../errors.ts'
import { concludeRecord } from '../../plugin/conclude.ts'
import { journalPath, readJournal } from '../../run/journal.ts'
import type { RunRecord } from '../../run/record.ts'
import { RECORD_FILE, safeFileName } from '../../run/run-folder.ts'
import { scoreOf } from '../../run/score.ts'
import { listRunIds, readRecord, type StoredRun, targetOfRunId } from '../../run/stored-run.ts'
import type { Target } from '../../settings/target.ts'
import { didYouMean } from '../../text/nearest.ts'
import { printable } from '../../text/printable.ts'
import { loadTargets } from '../run-targets.ts'
import { settingsFrom } from '../setting-flags.ts'

export interface LibraryOptions {
  outputDir?: string
  config?: string
}

/** The runs that a command can name. */
export interface RunLibrary {
  /** Those of the config file, in its order. None without one. */
  targets: Target[]
  /** The runs' folders, newest first. */
  folders: string[]
  /** Where they were looked for, for a message. */
  place: string
}

export async function openLibrary(options: LibraryOptions): Promise<RunLibrary> {
  const targets = await configuredTargets(options)
  const { outputDir } = settingsFrom({ outputDir: options.outputDir })
  const own = options.outputDir
    ? []
    : targets.map(({ root, settings }) => resolve(root, settings.outputDir))
  const places = [...new Set([...own, resolve(outputDir)])]
  const notFolder = places.find((place) => statSync(place, { throwIfNoEntry: false })?.isFile())
  if (notFolder)
    throw new UsageError(`${notFolder} is a file. Give the folder that holds the runs.`)
  const second = (folder: string): string => basename(folder).slice(0, 'YYYYMMDD-HHMMSS'.length)
  const folders = places
    .flatMap((place) => listRunIds(place).map((id) => join(place, id)))
    .sort((a, b) => second(b).localeCompare(second(a)))
  return { targets, folders, place: places.join(' or ') }
}

async function configuredTargets({ config }: LibraryOptions): Promise<Target[]> {
  if (config) return loadTargets({ flags: {}, config })
  const ours = readdirSync('.').some(
    (name) =>
      /^vite(st)?\.config\.[cm]?[jt]s$/.test(name) && /toolEval/.test(readFileSync(name, 'utf8')),
  )
  if (!ours) return []
  // A config that has broken since is no reason to keep anyone from their results.
  return loadTargets({ flags: {}, project: ['*'] }).catch((error: unknown) => warnOf(error) ?? [])
}

/** Shows a fault in a file that the command can do without. Any other error goes on up. */
function warnOf(error: unknown): undefined {
  if (!isUsageError(error)) throw error
  console.error(`Warning: ${printable(error.message)}`)
  return undefined
}

export function foldersOfTarget({ folders }: RunLibrary, target: string): string[] {
  return folders.filter((folder) => targetOfRunId(basename(folder)) === safeFileName(target))
}

/** Opens a run by its id or the id's last six characters, its target, `latest`, or its path. */
export function openNamedRun(library: RunLibrary, name: string): StoredRun {
  const { folders, place } = library
  const path =
    foldersOfTarget(library, name)[0] ??
    folders.find((folder) => [basename(folder), folder.slice(-6), 'latest'].includes(name)) ??
    resolve(name)
  if (existsSync(path)) return openRunAt(path)
  if (name === 'latest') throw noRuns(library)
  const ids = folders.map((folder) => basename(folder))
  const hint = didYouMean(name, [...ids, ...ids.map(targetOfRunId)])
  throw new UsageError(
    `There is no run ${name} in ${place}.${hint || ' npx tool-eval history lists them.'}`,
  )
}

export function noRuns({ place }: RunLibrary): UsageError {
  return new UsageError(
    `There are no runs in ${place}. Run npx tool-eval first, or give --output-dir.`,
  )
}

/** One damaged run must not hide the others. */
export function openIfReadable(folder: string): StoredRun | undefined {
  try {
    return openRunAt(folder)
  } catch (error) {
    return warnOf(error)
  }
}

/** A run that was killed, or is still going, has only its journal. */
function openRunAt(path: string): StoredRun {
  const isJournal = path === journalPath(dirname(path))
  if (!isJournal && !statSync(path).isDirectory()) {
    return { folder: dirname(path), record: readRecord(path) }
  }
  const folder = isJournal ? dirname(path) : path
  const file = join(folder, RECORD_FILE)
  const saved = existsSync(file) ? readRecord(file) : undefined
  const folded = saved?.status === 'complete' ? undefined : foldJournal(folder)
  // A resume that was killed in its turn leaves the first attempt's record behind.
  const isAhead = folded && saved && scoreOf(folded.cases).scored > scoreOf(saved.cases).scored
  const record = isAhead ? folded : (saved ?? folded)
  if (record) return { folder, record }
  throw new UsageError(
    `${folder} is not a run's folder: it has no ${RECORD_FILE} and no journal to read.`,
  )
}

function foldJournal(folder: string): RunRecord | undefined {
  const entries = readJournal(folder)
  if (entries.length === 0) return undefined
  // A target that ended while another was still running when the process was killed is whole.
  if (entries.at(-1)?.type === 'end') return concludeRecord(entries, false)
  const at = statSync(journalPath(folder)).mtime.toISOString()
  return concludeRecord([...entries, { type: 'end', at }], true)
}
