import { existsSync, statSync } from 'node:fs'
import type { Progress } from '../../reporters/terminal/progress.ts'
import { groupBy } from '../group-by.ts'
import { entriesOfType, type JournalEntry, journalPath, readJournal } from '../run/journal.ts'
import type { ShardReport } from '../run/merge-shards.ts'
import type { Shard } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { findRunToResume } from '../run/resume.ts'
import { newRunFolder } from '../run/run-folder.ts'
import { readShardFiles } from '../run/shard-files.ts'
import type { Target } from '../settings/target.ts'
import { concludeRecord, type FinishedRun } from './conclude.ts'
import { followProgress } from './follow-progress.ts'

/** What the host of a target's cases saw of them. */
interface Ending {
  results: CaseResult[]
  /** A usage error ended them. */
  refused: boolean
  /** In a merge, what one shard left, unless it failed before its journal began. */
  shard?: ShardReport
}

/** One target's run as its reports see it, which may be from another thread than its cases'. */
export interface WatchedRun {
  target: Target
  folder: string
  /** Shows progress until the function that it returns is called. */
  follow(progress: Progress): () => void
  /** Gives what a shard leaves for the merge. */
  ended(ending: Ending): ShardReport | undefined
  /** `undefined` when the run never started. */
  conclude(interrupted: boolean): FinishedRun | undefined
}

export function watchRun(target: Target, shard: Shard | undefined): WatchedRun {
  const folder = chooseFolder(target, shard)
  const length = (): number => (existsSync(folder) ? sizeOf(journalPath(folder)) : 0)
  const lengthBefore = length()
  let shown: CaseResult[] = []
  let refused = false
  // A resume that was refused leaves the earlier run as it was.
  const entries = (): JournalEntry[] =>
    refused || length() === lengthBefore ? [] : withUnsaved(readJournal(folder), shown)

  return {
    target,
    folder,
    follow: (progress) => followProgress(target, folder, progress),
    ended(ending) {
      shown = ending.results
      refused = lengthBefore > 0 && ending.refused
      return shard && { ...shard, entries: entries(), files: readShardFiles(folder) }
    },
    conclude(interrupted) {
      const record = concludeRecord(entries(), interrupted)
      return record && { target, folder, record }
    },
  }
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0

function chooseFolder(target: Target, shard: Shard | undefined): string {
  try {
    if (target.settings.resume) {
      const folder = findRunToResume(target, shard)
      readJournal(folder)
      return folder
    }
  } catch {
    // The session meets the same error, and reports it as the target's.
  }
  return newRunFolder(target)
}

/** Adds the results that the host was told of, but that a full disk kept out of the journal. */
function withUnsaved(entries: JournalEntry[], shown: readonly CaseResult[]): JournalEntry[] {
  const saved = groupBy(entriesOfType(entries, 'case'), ({ result }) => result.id)
  const unsaved = shown.filter(({ id }) => !saved.get(id)?.pop())
  return [...entries, ...unsaved.map((result) => ({ type: 'case' as const, result }))]
}
