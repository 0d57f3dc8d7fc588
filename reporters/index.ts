// An older record has no traits, and gets those of the built-in suites.
import '../suites/index.ts'

export type { RunRecord } from '../src/run/record.ts'
export type { CaseResult } from '../src/run/result.ts'
export { renderCsv } from './csv/render-csv.ts'
export { renderHtml } from './html/render-html.ts'
export { renderJUnit } from './junit/render-junit.ts'
export { renderMarkdown } from './markdown/render-markdown.ts'
export { renderReport } from './terminal/report.ts'
