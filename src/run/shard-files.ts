import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { EVIDENCE_FOLDER } from './evidence-files.ts'
import { appendToJournal, type JournalEntry } from './journal.ts'
import type { ShardReport } from './merge-shards.ts'
import { addFile, makeRunFolder } from './run-folder.ts'

const SUBFOLDERS = ['transcripts', 'attachments', EVIDENCE_FOLDER]

export function readShardFiles(folder: string): ShardReport['files'] {
  const paths = SUBFOLDERS.filter((name) => existsSync(join(folder, name))).flatMap((name) =>
    readdirSync(join(folder, name), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((file) => `${name}/${file.name}`),
  )
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), 'utf8')]))
}

export function writeMergedFolder(
  folder: string,
  entries: JournalEntry[],
  reports: ShardReport[],
): void {
  makeRunFolder(folder)
  for (const entry of entries) appendToJournal(folder, entry)
  for (const [path, content] of reports.flatMap(({ files }) => Object.entries(files))) {
    const subfolder = SUBFOLDERS.find((name) => path.startsWith(`${name}/`))
    if (subfolder) addFile(folder, subfolder, basename(path), content)
  }
}
