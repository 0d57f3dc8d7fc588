import { createHash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { glob } from 'tinyglobby'
import { UsageError } from '../../src/errors.ts'
import { hashFile } from '../../src/files/hash-file.ts'
import { runHarbor } from './harbor.ts'

/** The task folders under a local folder, or those of a dataset that Harbor downloads once. */
export async function findTasks(source: string, root: string): Promise<string[]> {
  const local = resolve(root, source)
  const isPath = existsSync(local) || /^[./\\]/.test(source)
  const cwd = isPath ? local : await download(source)
  const found = await glob('**/task.toml', { cwd, absolute: true, deep: 3 })
  if (found.length > 0) return found.map((path) => dirname(path))
  throw new UsageError(`${cwd} holds no folder with a task.toml. Check --harbor-tasks.`)
}

async function download(name: string): Promise<string> {
  const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache')
  const folder = join(cache, 'vitest-tool-eval', 'harbor-tasks', encodeURIComponent(name))
  if (existsSync(folder)) return folder
  mkdirSync(dirname(folder), { recursive: true })
  const partial = mkdtempSync(`${folder}.partial-`)
  try {
    const { ok, said } = await runHarbor(['datasets', 'download', name, '-o', partial], {})
    if (!ok || readdirSync(partial).length === 0) {
      throw new UsageError(`Harbor could not download ${name} (${said}). Check --harbor-tasks.`)
    }
    // Another target may have finished the same download first.
    if (!existsSync(folder)) renameSync(partial, folder)
  } finally {
    rmSync(partial, { recursive: true, force: true })
  }
  return folder
}

/** Harbor's `task_checksum`: the Dirhash standard with SHA-256, over names and contents. */
export async function checksumOf(folder: string): Promise<string | undefined> {
  const entries: string[] = []
  for (const name of readdirSync(folder)) {
    const path = join(folder, name)
    const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
    const hash = isFolder ? await checksumOf(path) : await hashFile(path, "the task's file")
    if (hash) entries.push(`${isFolder ? 'dirhash' : 'data'}:${hash}\0name:${name}`)
  }
  if (entries.length === 0) return undefined
  return createHash('sha256').update(entries.sort().join('\0\0')).digest('hex')
}
