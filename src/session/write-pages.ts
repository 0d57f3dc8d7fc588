import { appendFileSync, existsSync, lstatSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { renderHtml } from '../../reporters/html/render-html.ts'
import { renderJobSummary, renderMarkdown } from '../../reporters/markdown/render-markdown.ts'
import type { RunSource } from '../../reporters/run-source.ts'
import { ifUsable } from '../errors.ts'
import { writeFileAtomically } from '../files/write-file.ts'
import { listAt } from '../json.ts'
import { publishedRecord } from '../run/published.ts'
import { RECORD_FILE } from '../run/run-folder.ts'
import { readRecord, readTranscript, type StoredRun } from '../run/stored-run.ts'
import { printable } from '../text/printable.ts'

const HTML_FILE = 'report.html'

/** Writes the Markdown and HTML reports into a run's folder. Synchronous: it also runs on exit. */
export function writePages(run: StoredRun): void {
  writeFileAtomically(join(run.folder, 'summary.md'), renderMarkdown(run.record))
  writeFileAtomically(join(run.folder, HTML_FILE), htmlOfRun(run))
}

/** The line that a run ends with. Empty when the page could not be written. */
export function pointToReport(folder: string): string {
  const path = join(folder, HTML_FILE)
  return existsSync(path) ? `Report: ${printable(relative(process.cwd(), path))}\n` : ''
}

/** Called once at the end with every target's run, for GITHUB_STEP_SUMMARY. */
export function publishSummary(runs: readonly StoredRun[]): void {
  const path = process.env.GITHUB_STEP_SUMMARY
  if (!path || runs.length === 0) return
  appendFileSync(path, `\n${renderJobSummary(runs.map(({ record }) => publishedRecord(record)))}`)
}

/** By default the old side is the run that recorded the baseline, if its folder is still there. */
export function htmlOfRun(run: StoredRun, old: StoredRun | undefined = baselineRunOf(run)): string {
  return renderHtml(run.record, { ...sourceOf(run), old: old && sourceOf(old) })
}

export function baselineRunOf({ folder, record }: StoredRun): StoredRun | undefined {
  const id = record.gate?.baselineRun
  // The id comes from a file, and may name nothing but a run beside this one.
  if (!id || id === record.id || !/^\w[\w.@-]{0,200}$/.test(id)) return undefined
  const sibling = join(dirname(folder), id)
  if (!lstatSync(sibling, { throwIfNoEntry: false })?.isDirectory()) return undefined
  return ifUsable(() => ({ folder: sibling, record: readRecord(join(sibling, RECORD_FILE)) }))
}

export function sourceOf({ folder, record }: StoredRun): RunSource {
  return {
    record,
    transcriptOf(result) {
      // The page is worth having without a file that has been removed or damaged since.
      const transcript = ifUsable(() => readTranscript(folder, result))
      return listAt(transcript, 'entries').length > 0 ? transcript : undefined
    },
  }
}
