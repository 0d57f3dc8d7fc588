import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { TestModule } from 'vitest/node'
import type { Progress } from '../../reporters/terminal/progress.ts'
import { isUsageError, messageOf } from '../errors.ts'
import { groupBy } from '../group-by.ts'
import {
  appendToJournal,
  entriesOfType,
  type JournalEntry,
  journalPath,
  readJournal,
} from '../run/journal.ts'
import { mergeShards, type ShardReport } from '../run/merge-shards.ts'
import type { Shard } from '../run/record.ts'
import type { CaseResult } from '../run/result.ts'
import { findRunToResume } from '../run/resume.ts'
import { addFile, newRunFolder } from '../run/run-folder.ts'
import type { Target } from '../settings/target.ts'
import { concludeRecord, type FinishedRun } from './conclude.ts'
import { followProgress } from './follow-progress.ts'

const SUBFOLDERS = ['transcripts', 'attachments']

/** One target's run, as Vitest's main process sees it. */
export interface WatchedRun {
  folder: string
  /** Shows progress until the function that it returns is called. */
  follow(progress: Progress): () => void
  moduleEnded(module: TestModule): void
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
    folder,
    follow: (progress) => followProgress(target, folder, progress),
    moduleEnded(module) {
      shown = [...module.children.allTests()].flatMap((test) => test.meta().toolEval ?? [])
      const errors = [...module.children.allSuites()].flatMap((suite) => suite.errors())
      refused = lengthBefore > 0 && errors.some(isUsageError)
      if (shard)
        module.meta().toolEvalShard = { ...shard, entries: entries(), files: readFiles(folder) }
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
    // The worker meets the same error, and reports it as the target's.
  }
  return newRunFolder(target)
}

/** Adds the results that Vitest was told of, but that a full disk kept out of the journal. */
function withUnsaved(entries: JournalEntry[], shown: readonly CaseResult[]): JournalEntry[] {
  const saved = groupBy(entriesOfType(entries, 'case'), ({ result }) => result.id)
  const unsaved = shown.filter(({ id }) => !saved.get(id)?.pop())
  return [...entries, ...unsaved.map((result) => ({ type: 'case' as const, result }))]
}

function readFiles(folder: string): ShardReport['files'] {
  const paths = SUBFOLDERS.filter((name) => existsSync(join(folder, name))).flatMap((name) =>
    readdirSync(join(folder, name), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((file) => `${name}/${file.name}`),
  )
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]))
}

/** Gathers the shards that Vitest replays from blob reports into one run folder. */
export function watchMerge(target: Target): WatchedRun {
  const folder = newRunFolder(target)
  const reports: ShardReport[] = []
  return {
    folder,
    follow: () => () => {},
    moduleEnded(module) {
      const report = module.meta().toolEvalShard
      // A shard that failed before its journal began is as good as missing.
      if (report && (report.entries.length > 0 || module.ok())) reports.push(report)
    },
    conclude(interrupted) {
      const entries = mergeShards(reports, basename(folder))
      if (entries.length === 0) return undefined
      try {
        writeFolder(folder, entries, reports)
      } catch (error) {
        entries.push({
          type: 'warning',
          message: `cannot save the merged run: ${messageOf(error)}`,
        })
      }
      const record = concludeRecord(entries, interrupted)
      return record && { target, folder, record }
    },
  }
}

function writeFolder(folder: string, entries: JournalEntry[], reports: ShardReport[]): void {
  mkdirSync(folder, { recursive: true })
  for (const entry of entries) appendToJournal(folder, entry)
  for (const [path, content] of reports.flatMap(({ files }) => Object.entries(files))) {
    const subfolder = SUBFOLDERS.find((name) => path.startsWith(`${name}/`))
    if (subfolder) addFile(folder, subfolder, basename(path), content)
  }
}
