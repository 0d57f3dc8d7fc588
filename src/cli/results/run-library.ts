import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { isUsageError, UsageError } from '../../errors.ts'
import { safeFileName } from '../../run/run-folder.ts'
import { listRunIds, newestFirst, type StoredRun, targetOfRunId } from '../../run/stored-run.ts'
import type { Target } from '../../settings/target.ts'
import { didYouMean } from '../../text/nearest.ts'
import { printable } from '../../text/printable.ts'
import { CONFIG_FILE, loadTargets } from '../run-targets.ts'
import { settingsFrom } from '../setting-flags.ts'
import { openRunAt } from './open-run-at.ts'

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
  const folders = places
    .flatMap((place) => listRunIds(place).map((id) => join(place, id)))
    .sort((a, b) => newestFirst(basename(a), basename(b)))
  return { targets, folders, place: places.join(' or ') }
}

async function configuredTargets({ config }: LibraryOptions): Promise<Target[]> {
  if (config) return loadTargets({ flags: {}, config })
  const ours = readdirSync('.').some(
    (name) => CONFIG_FILE.test(name) && /toolEval/.test(readFileSync(name, 'utf8')),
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
