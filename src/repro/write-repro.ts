import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { UsageError } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import type { CaseResult } from '../run/result.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { collectReproduction, type Reproduction } from './collect.ts'
import { renderIssue } from './issue.ts'
import { renderScript, SCRIPT_MARK } from './script.ts'

/** Writes what a server's maintainer can run without this tool. `cause` leads the report. */
export function writeRepro(
  stored: StoredRun,
  result: CaseResult,
  folder: string,
  cause?: string,
): Reproduction {
  const repro = collectReproduction(stored, result)
  refuseOthersFiles(folder)
  const requests = join(folder, 'requests')
  try {
    // Those of an earlier case would look like part of this one.
    for (const name of existsSync(requests) ? readdirSync(requests) : []) {
      if (/^\d+-.*\.json$/.test(name)) rmSync(join(requests, name))
    }
    writeFileAtomically(join(folder, 'repro.sh'), renderScript(repro))
    chmodSync(join(folder, 'repro.sh'), 0o755)
    for (const { file, body } of repro.steps.flatMap((step) => step.requests)) {
      writeFileAtomically(join(folder, file), body)
    }
    writeFileAtomically(join(folder, 'ISSUE.md'), renderIssue(stored.record, repro, cause))
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (!code) throw error
    throw new UsageError(`Cannot write to ${folder} (${code}). Give another folder with -o.`)
  }
  return repro
}

/** Only what an earlier repro wrote may be replaced. */
export function refuseOthersFiles(folder: string): void {
  if (!existsSync(folder)) return
  if (!statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is a file. Give a folder with -o.`)
  }
  const script = join(folder, 'repro.sh')
  const isFile = statSync(script, { throwIfNoEntry: false })?.isFile()
  if (isFile && readFileSync(script, 'utf8').includes(SCRIPT_MARK)) return
  const taken = ['repro.sh', 'ISSUE.md', 'requests'].find((name) => existsSync(join(folder, name)))
  if (taken) {
    throw new UsageError(`${join(folder, taken)} is there already. Give another folder with -o.`)
  }
}
