import type { Comparison } from '../../src/compare/compare-runs.ts'
import { htmlPage } from '../html/html-page.ts'
import { markdownPage } from '../markdown/markdown-page.ts'
import type { TerminalOptions } from '../terminal/style.ts'
import { terminalPage } from '../terminal/terminal-page.ts'
import { compareCsv } from './compare-csv.ts'
import { comparePage } from './compare-page.ts'

export const COMPARISON_RENDERERS = {
  terminal: (comparison: Comparison, options?: TerminalOptions): string =>
    `${terminalPage(comparePage(comparison, { cases: 8, reason: 0 }), options)}\n`,
  markdown: (comparison: Comparison): string =>
    markdownPage(comparePage(comparison, { cases: 15, reason: 200 })),
  csv: compareCsv,
  html: (comparison: Comparison): string =>
    htmlPage(comparePage(comparison, { cases: 300, reason: 400 })),
}
