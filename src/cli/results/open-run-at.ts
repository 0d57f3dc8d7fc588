import { existsSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { UsageError } from '../../errors.ts'
import { journalPath, readJournal } from '../../run/journal.ts'
import type { RunRecord } from '../../run/record.ts'
import { RECORD_FILE } from '../../run/run-folder.ts'
import { scoreOf } from '../../run/score.ts'
import { readRecord, type StoredRun } from '../../run/stored-run.ts'
import { concludeRecord } from '../../session/conclude.ts'

/** A run that was killed, or is still going, has only its journal. */
export function openRunAt(path: string): StoredRun {
  const isJournal = path === journalPath(dirname(path))
  if (!isJournal && !statSync(path).isDirectory()) {
    return { folder: dirname(path), record: readRecord(path) }
  }
  const folder = isJournal ? dirname(path) : path
  const file = join(folder, RECORD_FILE)
  const saved = existsSync(file) ? readRecord(file) : undefined
  const folded = saved?.status === 'complete' ? undefined : foldJournal(folder)
  // A resume that was killed in its turn leaves the first attempt's record behind.
  const isAhead = folded && saved && scoreOf(folded.cases).scored > scoreOf(saved.cases).scored
  const record = isAhead ? folded : (saved ?? folded)
  if (record) return { folder, record }
  throw new UsageError(
    `${folder} is not a run's folder: it has no ${RECORD_FILE} and no journal to read.`,
  )
}

function foldJournal(folder: string): RunRecord | undefined {
  const entries = readJournal(folder)
  if (entries.length === 0) return undefined
  // A target that ended while another was still running when the process was killed is whole.
  if (entries.at(-1)?.type === 'end') return concludeRecord(entries, false)
  const at = statSync(journalPath(folder)).mtime.toISOString()
  return concludeRecord([...entries, { type: 'end', at }], true)
}
