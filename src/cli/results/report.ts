import { join, resolve } from 'node:path'
import { renderCsv } from '../../../reporters/csv/render-csv.ts'
import { renderJUnit } from '../../../reporters/junit/render-junit.ts'
import { renderMarkdown } from '../../../reporters/markdown/render-markdown.ts'
import { renderReport } from '../../../reporters/terminal/report.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { UsageError } from '../../errors.ts'
import { RECORD_FILE } from '../../run/run-folder.ts'
import type { StoredRun } from '../../run/stored-run.ts'
import { regrade } from '../../session/regrade.ts'
import { htmlOfRun } from '../../session/write-pages.ts'
import { settingsFrom } from '../setting-flags.ts'
import { chooseFormat, deliver, type OutputOptions } from './deliver.ts'
import { type LibraryOptions, openLibrary, openNamedRun, type RunLibrary } from './run-library.ts'

interface ReportOptions extends LibraryOptions, OutputOptions {
  beside?: string
  regrade?: true
  include?: string[]
}

export async function report(name: string, options: ReportOptions): Promise<void> {
  const { output, beside } = options
  const format = chooseFormat(options, ['terminal', 'markdown', 'html', 'csv', 'junit', 'json'])
  if (beside !== undefined && format !== 'html') {
    throw new UsageError(
      '--beside is for the HTML report. Add --output report.html, or use compare.',
    )
  }
  const library = await openLibrary(options)
  const stored = openNamedRun(library, name)
  if (output && resolve(output) === resolve(join(stored.folder, RECORD_FILE))) {
    throw new UsageError(`${output} is the run's own record. Give another --output.`)
  }
  const old = beside === undefined ? undefined : openNamedRun(library, beside)
  const record = options.regrade ? await regraded(stored, library, options) : stored.record

  const renderers = {
    terminal: () => `${renderReport(record, output ? {} : optionsFor(process.stdout))}\n`,
    markdown: () => renderMarkdown(record),
    html: () => htmlOfRun({ ...stored, record }, old),
    csv: () => renderCsv(record),
    junit: () => renderJUnit([record]),
    json: () => `${JSON.stringify(record)}\n`,
  }
  deliver(renderers[format](), output)
}

/** Its files come by flag, variable or the config's target. The record's are never loaded. */
async function regraded(stored: StoredRun, { targets }: RunLibrary, { include }: ReportOptions) {
  const target = targets.find(({ name }) => name === stored.record.target)
  const configured = target?.settings.include?.map((path) => resolve(target.root, path))
  return regrade(stored, settingsFrom({ include }).include ?? configured)
}
