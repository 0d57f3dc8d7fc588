import { existsSync, readdirSync, statSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { UsageError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { tryParseJson } from '../json.ts'
import { didYouMean } from '../text/nearest.ts'
import { readVersioned } from './read-versioned.ts'
import { FORMAT_VERSION, type RunRecord, recordSchema } from './record.ts'
import type { CaseResult } from './result.ts'
import { RECORD_FILE, safeFileName } from './run-folder.ts'
import type { Transcript } from './transcript.ts'

export interface StoredRun {
  folder: string
  record: RunRecord
}

/** The ids of the runs in an output folder, newest first. */
export function listRunIds(outputDir: string): string[] {
  if (!existsSync(outputDir)) return []
  const createdAt = (id: string): number => statSync(join(outputDir, id)).birthtimeMs
  const second = (id: string): string => id.slice(0, 'YYYYMMDD-HHMMSS'.length)
  return readdirSync(outputDir)
    .filter((name) => /^\d{8}-\d{6}-/.test(name))
    .sort((a, b) => second(b).localeCompare(second(a)) || createdAt(b) - createdAt(a))
}

export function targetOfRunId(id: string): string {
  return id.replace(/^\d{8}-\d{6}-|-[0-9a-f]{6}$/g, '')
}

/** Opens a run named by its id, its folder or record file, its target (the newest run), or `latest`. */
export function openStoredRun(name: string, outputDir: string): StoredRun {
  const ids = listRunIds(outputDir).filter((id) => existsSync(join(outputDir, id, RECORD_FILE)))
  const id = ids.find(
    (id) => [id, 'latest'].includes(name) || targetOfRunId(id) === safeFileName(name),
  )
  const path = id ? join(outputDir, id) : resolve(name)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) {
    const hint = didYouMean(name, [...ids, ...ids.map(targetOfRunId)])
    throw new UsageError(
      `There is no run ${name} in ${outputDir}.${hint || ' Give a run id, a run folder or a target.'}`,
    )
  }
  const file = stats.isDirectory() ? join(path, RECORD_FILE) : path
  return { folder: dirname(file), record: readRecord(file) }
}

export function readRecord(file: string): RunRecord {
  return readVersioned(file, 'run record', recordSchema, FORMAT_VERSION)
}

/** `undefined` when the case has none, or the record was copied without its folder. */
export function readTranscript(folder: string, result: CaseResult): Transcript | undefined {
  const path = result.transcript && join(folder, result.transcript)
  if (!path || !existsSync(path)) return undefined
  return tryParseJson(readText(path, 'the transcript')) as Transcript | undefined
}
