import { join, resolve } from 'node:path'
import { renderJUnit } from '../../reporters/junit/render-junit.ts'
import { isUsageError, messageOf } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import { updateBaseline } from '../gate/baseline-file.ts'
import { judgeRun } from '../gate/judge-run.ts'
import { groupBy } from '../group-by.ts'
import { analyseSweep } from '../pressure/analyse-sweep.ts'
import { buildRecord } from '../run/build-record.ts'
import { entriesOfType, type JournalEntry, readJournal } from '../run/journal.ts'
import type { RunRecord } from '../run/record.ts'
import { writeRecord } from '../run/run-folder.ts'
import type { StoredRun } from '../run/stored-run.ts'
import type { Target } from '../settings/target.ts'
import { publishSummary, writePages } from './write-pages.ts'

// All of this is synchronous, since it also runs as the process exits on Ctrl-C.

export interface FinishedRun extends StoredRun {
  target: Target
}

/** The whole record of a journal. `undefined` when the run never started. */
export function concludeRecord(
  entries: readonly JournalEntry[],
  interrupted: boolean,
): RunRecord | undefined {
  const record = buildRecord(entries, interrupted)
  if (!record) return undefined
  const standard = entriesOfType(entries, 'standard').at(-1)?.standard
  return {
    ...record,
    sweep: analyseSweep(record.cases),
    ...(standard && judgeRun(record, standard)),
  }
}

/** Writes the baseline of a run that records one. When it cannot, the record says why. */
export function saveBaseline({ target, folder, record }: FinishedRun): void {
  const { update } = record
  if (!update || update.refusal !== null || record.shard) return
  try {
    const journalled = entriesOfType(readJournal(folder), 'case')
    if (journalled.length < record.cases.length) throw new Error("the run's journal is not whole")
    const path = resolve(target.root, update.file)
    updateBaseline(path, record, update.filtered, journalled)
  } catch (error) {
    update.refusal = isUsageError(error)
      ? error.message
      : `Cannot write it: ${messageOf(error)}. Put that right and add --resume, which runs no case again.`
  }
}

/** Writes a run's record and the reports that live beside it. */
export function writeRunFiles({ folder, record }: StoredRun): void {
  writeRecord(folder, record)
  writeFileAtomically(join(folder, 'junit.xml'), renderJUnit([record]))
  writePages({ folder, record })
}

/** Gives the reason when it fails, since one lost file must not cost the others. */
export function tryWriting(path: string, write: () => void): string | undefined {
  try {
    write()
    return undefined
  } catch (error) {
    return `Cannot write ${path}: ${messageOf(error)}. Free some space, or pick another path.`
  }
}

/** Writes every file that it can, and says which it could not. */
export function saveRuns(runs: readonly FinishedRun[]): string[] {
  runs.forEach(saveBaseline)
  const problems = runs.map((run) => tryWriting(run.folder, () => writeRunFiles(run)))

  const renderers = {
    junit: renderJUnit,
    jsonFile: (records: RunRecord[]) => records.map((one) => `${JSON.stringify(one)}\n`).join(''),
  }
  for (const key of ['junit', 'jsonFile'] as const) {
    const pathOf = ({ target: { root, settings } }: FinishedRun): string | undefined =>
      settings[key] && resolve(root, settings[key])
    for (const [path, sharing] of groupBy(runs, pathOf)) {
      const render = (): string => renderers[key](sharing.map(({ record }) => record))
      if (path) problems.push(tryWriting(path, () => writeFileAtomically(path, render())))
    }
  }
  problems.push(tryWriting('the job summary', () => publishSummary(runs)))
  return problems.filter((problem) => problem !== undefined)
}
