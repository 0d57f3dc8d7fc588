export type { RunRecord } from '../src/run/record.ts'
export type { CaseResult } from '../src/run/result.ts'
export { renderJUnit } from './junit/render-junit.ts'
export { renderReport } from './terminal/report.ts'
