import { appendFileSync, existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { readBytes } from '../files/read-bytes.ts'
import { tryParseJson, valueAt } from '../json.ts'
import { serverSchema } from '../server/facts.ts'
import { refuseNewerFormat } from './read-versioned.ts'
import { FORMAT_VERSION, headerSchema, setupFailureSchema, spentSchema } from './record.ts'
import { caseResultSchema } from './result.ts'
import { refuseLink } from './run-folder.ts'
import { gateCriteriaSchema } from './sections/baseline.ts'
import { diagnosisSchema, isolationSchema } from './sections/diagnosis.ts'
import { replyCountsSchema } from './sections/evidence.ts'
import { launchSchema } from './sections/launch.ts'
import { outageSchema } from './sections/outage.ts'
import { servedSchema } from './served.ts'

export function journalPath(folder: string): string {
  return join(folder, 'journal.jsonl')
}

/** `kept` and `said` are for the baseline. Neither they nor `served` are copied into the record. */
const measured = {
  result: caseResultSchema,
  kept: z.unknown().optional(),
  said: z.array(z.string()).optional(),
  served: servedSchema.optional(),
}

const entrySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start'), header: headerSchema, planned: z.array(z.string()) }),
  z.object({ type: z.literal('server'), server: serverSchema }),
  // A line for the progress display, about work other than a case.
  /** A `transient` note says what is going on, and gets no line of its own. */
  z.object({ type: z.literal('note'), text: z.string(), transient: z.boolean().optional() }),
  // The cases are about to start. `text` says how long they should take.
  z.object({ type: z.literal('estimate'), seconds: z.number(), text: z.string() }),
  z.object({ type: z.literal('warning'), message: z.string() }),
  z.object({ type: z.literal('setup-failure'), failure: setupFailureSchema }),
  z.object({ type: z.literal('case'), ...measured }),
  z.object({ type: z.literal('rerun'), ...measured }),
  z.object({ type: z.literal('follow-up'), ...measured }),
  // The replies to a try of a case that leaves no result.
  z.object({ type: z.literal('try'), case: z.string(), replies: replyCountsSchema }),
  // What was sent since the last of these.
  z.object({ type: z.literal('spent'), spent: spentSchema }),
  z.object({ type: z.literal('standard'), standard: gateCriteriaSchema }),
  z.object({ type: z.literal('resume'), at: z.string() }),
  // The ids of every shard's cases, so that a merge can name those of a shard that never came.
  z.object({ type: z.literal('shards'), slices: z.array(z.array(z.string())) }),
  z.object({ type: z.literal('outage'), outage: outageSchema }),
  // The suspects of the last outage were sent again, and did no harm.
  z.object({ type: z.literal('outage-cleared') }),
  z.object({ type: z.literal('flaw'), message: z.string() }),
  z.object({ type: z.literal('launch'), launch: launchSchema }),
  // The failures that were shown to need company.
  z.object({ type: z.literal('company'), diagnoses: z.array(diagnosisSchema) }),
  // Each holds all that is known so far, so the last one counts.
  z.object({
    type: z.literal('isolation'),
    isolation: isolationSchema,
    diagnoses: z.array(diagnosisSchema),
  }),
  z.object({ type: z.literal('end'), at: z.string() }),
])

export const ENTRY_TYPES = entrySchema.options.map(({ shape }) => shape.type.value)

/** One line of a journal. A record is what its lines add up to. */
export type JournalEntry = z.infer<typeof entrySchema>

/** Writes at once, so that even `kill -9` loses nothing that has finished. */
export function appendToJournal(folder: string, entry: JournalEntry): void {
  // A resumed journal may end in a torn line, which must not swallow the next one.
  appendFileSync(
    journalPath(folder),
    `${entry.type === 'resume' ? '\n' : ''}${JSON.stringify(entry)}\n`,
  )
}

export function readJournal(folder: string): JournalEntry[] {
  return standingEntries(followJournal(folder)())
}

/** A resume takes back whatever it will do again: the errors, the untried, the setup and the end. */
export function standingEntries(entries: readonly JournalEntry[]): JournalEntry[] {
  const resumedAt = entries.findLastIndex(({ type }) => type === 'resume')
  return entries.filter((entry, at) => at >= resumedAt || outlastsResume(entry))
}

export function outlastsResume(entry: JournalEntry): boolean {
  if (entry.type === 'case' || entry.type === 'rerun' || entry.type === 'follow-up') {
    return entry.result.outcome !== 'error' && !entry.result.untried
  }
  return !['setup-failure', 'standard', 'company', 'isolation', 'resume', 'end'].includes(
    entry.type,
  )
}

/** Each call gives the entries added since the last. A line that a crash tore loses only itself. */
export function followJournal(folder: string): () => JournalEntry[] {
  const path = journalPath(folder)
  refuseLink(path)
  let offset = 0
  return () => {
    const added = readFrom(path, offset)
    const whole = added.subarray(0, added.lastIndexOf('\n') + 1)
    offset += whole.length
    return whole
      .toString()
      .split('\n')
      .flatMap((line) => (line ? readEntry(line, path) : []))
  }
}

function readEntry(line: string, path: string): JournalEntry | [] {
  const json = tryParseJson(line)
  refuseNewerFormat(path, valueAt(json, 'header'), FORMAT_VERSION)
  return entrySchema.safeParse(json).data ?? []
}

function readFrom(path: string, offset: number): Buffer {
  if (!existsSync(path) || !statSync(path).isFile()) return Buffer.alloc(0)
  return readBytes(path, offset, Math.max(0, statSync(path).size - offset))
}

export function entriesOfType<Type extends JournalEntry['type']>(
  entries: readonly JournalEntry[],
  type: Type,
): Extract<JournalEntry, { type: Type }>[] {
  return entries.filter(
    (entry): entry is Extract<JournalEntry, { type: Type }> => entry.type === type,
  )
}
