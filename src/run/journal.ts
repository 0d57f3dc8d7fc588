import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { tryParseJson } from '../json.ts'
import { headerSchema, serverSchema, setupFailureSchema } from './record.ts'
import { caseResultSchema } from './result.ts'

const JOURNAL_FILE = 'journal.jsonl'

const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start'), header: headerSchema, planned: z.array(z.string()) }),
  z.object({ type: z.literal('server'), server: serverSchema }),
  z.object({ type: z.literal('warning'), message: z.string() }),
  z.object({ type: z.literal('setup-failure'), failure: setupFailureSchema }),
  z.object({ type: z.literal('case'), result: caseResultSchema }),
  z.object({ type: z.literal('end'), at: z.string() }),
])

/** One line of a journal. A record is what its lines add up to. */
export type JournalEntry = z.infer<typeof entrySchema>

/** Writes at once, so that even `kill -9` loses nothing that has finished. */
export function appendToJournal(folder: string, entry: JournalEntry): void {
  appendFileSync(join(folder, JOURNAL_FILE), `${JSON.stringify(entry)}\n`)
}

/** A line that a crash tore loses only itself. */
export function readJournal(folder: string): JournalEntry[] {
  const path = join(folder, JOURNAL_FILE)
  if (!existsSync(path)) return []
  return readFileSync(path, 'utf8')
    .split('\n')
    .flatMap((line) => entrySchema.safeParse(tryParseJson(line)).data ?? [])
}

export function entriesOfType<Type extends JournalEntry['type']>(
  entries: readonly JournalEntry[],
  type: Type,
): Extract<JournalEntry, { type: Type }>[] {
  return entries.filter(
    (entry): entry is Extract<JournalEntry, { type: Type }> => entry.type === type,
  )
}
