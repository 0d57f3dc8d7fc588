import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { UsageError } from '../errors.ts'

/** Keeps a resume out of a run that is still going. It gives the function that lets go. */
export function lockFolder(folder: string): () => void {
  const path = join(folder, 'lock')
  const refusal = new UsageError(
    `another process is still running ${folder}. Wait for it, or if there is none, delete ${path}.`,
  )
  if (existsSync(path)) {
    const [pid, host] = readFileSync(path, 'utf8').trim().split(' ')
    if (host === hostname() && isAlive(Number(pid))) throw refusal
    rmSync(path, { force: true })
  }
  try {
    writeFileSync(path, `${process.pid} ${hostname()}\n`, { flag: 'wx' })
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'EEXIST' ? refusal : error
  }
  return () => rmSync(path, { force: true })
}

function isAlive(pid: number): boolean {
  // In a container, each new run tends to get the same id as the one that died.
  if (!(pid > 0) || pid === process.pid) return false
  try {
    process.kill(pid, 0)
    // A killed process answers too, until its parent collects it.
    const status = `/proc/${pid}/stat`
    return !(existsSync(status) && /\) Z /.test(readFileSync(status, 'utf8')))
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
