import type { RunRecord } from '../../src/run/record.ts'
import { runPage } from '../page/run-page.ts'
import type { RunSource } from '../run-source.ts'
import { caseList } from './case-list.ts'
import { htmlPage } from './html-page.ts'

export interface HtmlOptions {
  /** Without it, a case shows only the excerpt that the record holds. */
  transcriptOf?: RunSource['transcriptOf']
  /** An earlier run, whose cases are set beside this one's. */
  old?: RunSource
}

/** A run's report as one HTML file that loads nothing. */
export function renderHtml(record: RunRecord, { transcriptOf, old }: HtmlOptions = {}): string {
  const cases = record.cases.length > 0 ? caseList({ record, transcriptOf }, old) : undefined
  return htmlPage(runPage(record), cases)
}
