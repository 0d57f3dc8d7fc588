import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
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
