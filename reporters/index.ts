import { withBuiltIns } from '../suites/index.ts'
import { renderCsv as csv } from './csv/render-csv.ts'
import { renderHtml as html } from './html/render-html.ts'
import { renderJUnit as junit } from './junit/render-junit.ts'
import { renderMarkdown as markdown } from './markdown/render-markdown.ts'
import { renderReport as report } from './terminal/report.ts'

export type { RunRecord } from '../src/run/record.ts'
export type { CaseResult } from '../src/run/result.ts'

// The built-in suites say how their metrics are shown, and give an older record its traits.
export const renderCsv = withBuiltIns(csv)
export const renderHtml = withBuiltIns(html)
export const renderJUnit = withBuiltIns(junit)
export const renderMarkdown = withBuiltIns(markdown)
export const renderReport = withBuiltIns(report)
