import { lstatSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { digest } from '../digest.ts'
import type { RunHeader } from './record.ts'

// Run folders get passed around, so their place proves nothing. No archive, copy or download can
// choose a file's inode and change time, and a seal ties a run's settings to those of an empty file.

const SEAL = '.seal'

function sealOf(folder: string, { rerunFlags, settings }: RunHeader): string {
  const { ino, ctimeNs } = lstatSync(join(folder, SEAL, 'anchor'), { bigint: true })
  const places = [folder, '.'].map((path) => realpathSync(path))
  return digest([`${ino} ${ctimeNs}`, places, rerunFlags, settings])
}

export function sealRun(folder: string, header: RunHeader): void {
  try {
    mkdirSync(join(folder, SEAL))
    writeFileSync(join(folder, SEAL, 'anchor'), '')
    writeFileSync(join(folder, SEAL, 'digest'), sealOf(folder, header))
  } catch {
    // The journal reports a folder that cannot be written.
  }
}

/** Whether the run was made in this very folder, from this working directory, with these settings. */
export function isOwnRun(folder: string, header: RunHeader): boolean {
  try {
    const file = join(folder, SEAL, 'digest')
    return lstatSync(file).isFile() && readFileSync(file, 'utf8') === sealOf(folder, header)
  } catch {
    return false
  }
}
