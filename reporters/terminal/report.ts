import type { RunRecord } from '../../src/run/record.ts'
import { runPage } from '../page/run-page.ts'
import { targetsSection } from '../page/targets.ts'
import type { TerminalOptions } from './style.ts'
import { terminalPage, terminalSections } from './terminal-page.ts'

/** A run's report as text for a terminal. */
export function renderReport(record: RunRecord, options?: TerminalOptions): string {
  return terminalPage(runPage(record, isBrief(record)), options)
}

/**
 * Whether the run's failures are likely to be one fault's, which must fit one screen. Otherwise they
 * are the model's, and each deserves its lines.
 */
function isBrief({ cases, gate, settings, diagnoses }: RunRecord): boolean {
  const isWidespread =
    cases.length >= 10 && cases.filter(({ cause }) => cause).length >= cases.length / 3
  return !diagnoses?.length && Boolean(settings.preset || gate?.regressions.length || isWidespread)
}

/** The closing table of a run of several targets. */
export function renderTargets(records: readonly RunRecord[], options?: TerminalOptions) {
  return terminalSections(targetsSection(records), options) || undefined
}
