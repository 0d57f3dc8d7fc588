import type { RunRecord } from '../../src/run/record.ts'
import { runPage } from '../page/run-page.ts'
import { targetsSection } from '../page/targets.ts'
import { verdictOf } from '../page/verdict.ts'
import { markdownPage } from './markdown-page.ts'

/** A run's summary, short enough for a pull request comment. */
export function renderMarkdown(record: RunRecord): string {
  return markdownPage(runPage(record))
}

/** GitHub drops a step's whole summary when it is over 1 MiB. */
const MAX_SUMMARY_BYTES = 900_000

/** The summaries of a job's targets, under their verdicts and one table of them all. */
export function renderJobSummary(records: readonly RunRecord[]): string {
  const overview = { subtitle: '', simulated: [], sections: [] }
  const verdicts = records.map((record) => `${record.target}: ${verdictOf(record).word}`).join(', ')
  const pages = [
    ...targetsSection(records).map(({ title, blocks }) =>
      markdownPage({ ...overview, title: `${title} (${verdicts})`, lead: blocks }),
    ),
    ...records.map(renderMarkdown),
  ]
  let bytes = 0
  return pages
    .filter((page) => {
      bytes += Buffer.byteLength(page)
      return bytes <= MAX_SUMMARY_BYTES
    })
    .join('\n')
}
