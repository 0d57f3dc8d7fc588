import type { RunRecord } from '../../src/run/record.ts'
import { renderDiagnoses } from './diagnoses.ts'
import { renderGate } from './gate.ts'
import { renderLengths } from './lengths.ts'
import { renderProblems, renderWarnings } from './problems.ts'
import { renderScorecard } from './scorecard.ts'
import { renderSpeed } from './speed.ts'
import { createStyle, type Style, type TerminalOptions } from './style.ts'
import { renderSummary } from './summary.ts'
import { renderSweep } from './sweep.ts'
import { renderTrials } from './trials.ts'

/** One part of the report, or `undefined` when the run has nothing for it. */
type Section = (record: RunRecord, style: Style) => string | undefined

/** The verdict comes last, where a terminal leaves it in view. */
const SECTIONS: Section[] = [
  renderProblems,
  renderScorecard,
  renderTrials,
  renderLengths,
  renderSpeed,
  renderSweep,
  renderDiagnoses,
  renderWarnings,
  renderSummary,
  renderGate,
]

/** A run's report as text for a terminal. */
export function renderReport(record: RunRecord, options?: TerminalOptions): string {
  const style = createStyle(options)
  return SECTIONS.flatMap((section) => section(record, style) ?? []).join('\n\n')
}
