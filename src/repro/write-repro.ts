import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs'
import { basename, join } from 'node:path'
import { UsageError } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import type { CaseResult } from '../run/result.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { collectReproductions, type Reproduction } from './collect.ts'
import { renderIssue } from './issue.ts'
import { renderScript, SCRIPT_MARK } from './script.ts'
import { SHARED_FILE, SHARED_MARK } from './share-messages.ts'

const TRIGGER_FOLDER = /^trigger-\d+$/

/**
 * Writes what a server's maintainer can run without this tool. Each further trigger of the case's
 * finding gets a folder inside. `cause` leads the report.
 */
export function writeRepro(
  stored: StoredRun,
  result: CaseResult,
  folder: string,
  cause?: string,
): (Reproduction & { folder: string })[] {
  const written = collectReproductions(stored, result).map((repro, at) => ({
    ...repro,
    folder: at === 0 ? folder : join(folder, `trigger-${at + 1}`),
  }))
  for (const repro of written) refuseOthersFiles(repro.folder)
  try {
    // Those of an earlier case would look like part of this one.
    const earlier = namesIn(folder).filter((name) => TRIGGER_FOLDER.test(name))
    for (const name of [...earlier, '.']) removeOwnFiles(join(folder, name))
    for (const repro of written) {
      const { shared } = repro
      const script = join(repro.folder, 'repro.sh')
      writeFileAtomically(script, renderScript(repro))
      chmodSync(script, 0o755)
      for (const { file, body } of repro.steps.flatMap((step) => step.requests)) {
        writeFileAtomically(
          join(repro.folder, file),
          shared ? body.replace(shared, SHARED_MARK) : body,
        )
      }
      if (shared) writeFileAtomically(join(repro.folder, SHARED_FILE), `[${shared}]`)
      writeFileAtomically(join(repro.folder, 'ISSUE.md'), renderIssue(stored.record, repro, cause))
    }
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (!code) throw error
    throw new UsageError(`Cannot write to ${folder} (${code}). Give another folder with -o.`)
  }
  return written
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : [])

function holdsOurScript(folder: string): boolean {
  const script = join(folder, 'repro.sh')
  return (
    existsSync(script) &&
    statSync(script).isFile() &&
    readFileSync(script, 'utf8').includes(SCRIPT_MARK)
  )
}

function removeOwnFiles(folder: string): void {
  if (!holdsOurScript(folder)) return
  const requests = join(folder, 'requests')
  const bodies = namesIn(requests).filter((name) => /^\d+-.*\.json$/.test(name))
  for (const name of bodies) rmSync(join(requests, name))
  for (const name of ['ISSUE.md', 'repro.sh']) rmSync(join(folder, name), { force: true })
  if (existsSync(requests) && namesIn(requests).length === 0) rmdirSync(requests)
  if (TRIGGER_FOLDER.test(basename(folder)) && namesIn(folder).length === 0) rmdirSync(folder)
}

/** Only what an earlier repro wrote may be replaced. */
export function refuseOthersFiles(folder: string): void {
  if (!existsSync(folder)) return
  if (!statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file. Give a folder with -o.`)
  }
  if (holdsOurScript(folder)) return
  const taken = ['repro.sh', 'ISSUE.md', 'requests'].find((name) => existsSync(join(folder, name)))
  if (taken) {
    throw new UsageError(`${join(folder, taken)} is there already. Give another folder with -o.`)
  }
}
