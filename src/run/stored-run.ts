import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readText } from '../files/read-text.ts'
import { tryParseJson } from '../json.ts'
import { readVersioned } from './read-versioned.ts'
import { FORMAT_VERSION, type RunRecord, recordSchema } from './record.ts'
import type { CaseResult } from './result.ts'
import { RECORD_FILE, refuseLink } from './run-folder.ts'
import type { Transcript } from './transcript.ts'

export interface StoredRun {
  folder: string
  record: RunRecord
}

/** The ids of the runs in an output folder, newest first. */
export function listRunIds(outputDir: string): string[] {
  if (!existsSync(outputDir)) return []
  const createdAt = (id: string): number => statSync(join(outputDir, id)).birthtimeMs
  return readdirSync(outputDir)
    .filter((name) => /^\d{8}-\d{6}-/.test(name))
    .sort((a, b) => newestFirst(a, b) || createdAt(b) - createdAt(a))
}

/** Orders run ids by the second that they start with. */
export function newestFirst(a: string, b: string): number {
  const second = (id: string): string => id.slice(0, 'YYYYMMDD-HHMMSS'.length)
  return second(b).localeCompare(second(a))
}

export function targetOfRunId(id: string): string {
  return id.replace(/^\d{8}-\d{6}-|-[0-9a-f]{6}$/g, '')
}

export function readRecord(file: string): RunRecord {
  if (basename(file) === RECORD_FILE) refuseLink(file)
  return readVersioned(file, 'run record', recordSchema, FORMAT_VERSION)
}

/** `undefined` when the case has none, or the record was copied without its folder. No path or link leads out of that. */
export function readTranscript(folder: string, result: CaseResult): Transcript | undefined {
  const path = result.transcript && join(folder, result.transcript)
  if (!path || !existsSync(path) || !statSync(path).isFile()) return undefined
  const real = realpathSync.native
  if (dirname(real(path)) !== join(real(folder), 'transcripts')) return undefined
  return tryParseJson(readText(path, 'the transcript')) as Transcript | undefined
}
