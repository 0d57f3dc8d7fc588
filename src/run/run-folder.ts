import { randomBytes } from 'node:crypto'
import { existsSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { UsageError } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import type { Target } from '../settings/target.ts'
import type { RunRecord } from './record.ts'

export const RECORD_FILE = 'record.json'

export function safeFileName(name: string): string {
  return name.replace(/[^\w.@-]+/g, '_').slice(0, 150)
}

/** Sorts by time, and the random end keeps two runs in one second apart. */
export function newRunFolder({ name, root, settings }: Target): string {
  const time = new Date()
    .toISOString()
    .replace(/[-:]|\.\d+Z$/g, '')
    .replace('T', '-')
  const id = `${time}-${safeFileName(name)}-${randomBytes(3).toString('hex')}`
  return resolve(root, settings.outputDir, id)
}

/** A run holds prompts and replies, so only its owner may open its folder, and git passes it over. */
export function makeRunFolder(folder: string): void {
  const parent = dirname(folder)
  mkdirSync(parent, { recursive: true })
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  // Another --output-dir may hold the user's own files too.
  const ignore = join(basename(parent) === '.tool-eval' ? parent : folder, '.gitignore')
  if (!lstatSync(ignore, { throwIfNoEntry: false })) writeFileSync(ignore, '*\n')
}

/** Run folders get passed around, and a link in one could lead to any file of ours. */
export function refuseLink(path: string): void {
  if (!existsSync(path) || !lstatSync(path).isSymbolicLink()) return
  throw new UsageError(
    `${path} is a symbolic link, and a run's own files never are. Put the real file in its place.`,
  )
}

/** Writes a new file under a run's folder, never over another, and gives its path there. */
export function addFile(folder: string, subfolder: string, name: string, content: string): string {
  const home = join(folder, subfolder)
  if (!existsSync(home)) mkdirSync(home, { recursive: true })
  for (let copy = 1; ; copy++) {
    const numbered = safeFileName(name).replace(/(\.[a-z]+)?$/, copy === 1 ? '$1' : `-${copy}$1`)
    try {
      writeFileSync(join(home, numbered), content, { flag: 'wx' })
      return `${subfolder}/${numbered}`
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
    }
  }
}

export function writeRecord(folder: string, record: RunRecord): void {
  writeFileAtomically(join(folder, RECORD_FILE), `${JSON.stringify(record, null, 2)}\n`)
}
