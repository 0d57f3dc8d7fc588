import { existsSync, renameSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isUsageError, UsageError } from '../../errors.ts'
import { entriesOfType, journalPath, readJournal } from '../../run/journal.ts'
import { NewerFormatError } from '../../run/read-versioned.ts'
import type { RunRecord } from '../../run/record.ts'
import { RECORD_FILE, refuseLink, writeRecord } from '../../run/run-folder.ts'
import { scoreOf } from '../../run/score.ts'
import { readRecord, type StoredRun } from '../../run/stored-run.ts'
import { concludeRecord, tryWriting } from '../../session/conclude.ts'
import { printable } from '../../text/printable.ts'

/** A run that was killed, or is still going, has only its journal. */
export function openRunAt(path: string): StoredRun {
  const isJournal = path === journalPath(dirname(path))
  if (!isJournal && !statSync(path).isDirectory()) {
    const folder = dirname(path)
    return {
      folder,
      record: basename(path) === RECORD_FILE ? readOrRebuild(folder) : readRecord(path),
    }
  }
  const folder = isJournal ? dirname(path) : path
  const saved = existsSync(join(folder, RECORD_FILE)) ? readOrRebuild(folder) : undefined
  const folded = saved?.status === 'complete' ? undefined : foldJournal(folder)
  // A resume that was killed in its turn leaves the first attempt's record behind.
  const isAhead = folded && saved && scoreOf(folded.cases).scored > scoreOf(saved.cases).scored
  const record = isAhead ? folded : (saved ?? folded)
  if (record) return { folder, record }
  throw new UsageError(
    `${folder} is not a run's folder: it has no ${RECORD_FILE} and no journal to read.`,
  )
}

function readOrRebuild(folder: string): RunRecord {
  const file = join(folder, RECORD_FILE)
  refuseLink(file)
  try {
    return readRecord(file)
  } catch (error) {
    const isDamaged = isUsageError(error) && !(error instanceof NewerFormatError)
    const record = isDamaged ? foldJournal(folder) : undefined
    if (!record) throw error
    const unsaved = tryWriting(file, () => {
      renameSync(file, `${file}.damaged`)
      writeRecord(folder, record)
    })
    const kept = unsaved ? '' : ` The old one is now ${RECORD_FILE}.damaged.`
    console.error(
      printable(`Warning: ${file} was damaged, so it is rebuilt from the journal.${kept}`),
    )
    return record
  }
}

function foldJournal(folder: string): RunRecord | undefined {
  const entries = readJournal(folder)
  if (entries.length === 0) return undefined
  // A target that ended while another was still running when the process was killed is whole.
  if (entriesOfType(entries, 'end').length > 0) return concludeRecord(entries, false)
  const at = statSync(journalPath(folder)).mtime.toISOString()
  return concludeRecord([...entries, { type: 'end', at }], true)
}
