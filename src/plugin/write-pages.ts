// SEAM: wired in already. Its owner replaces this file.
import type { StoredRun } from '../run/stored-run.ts'

/** Writes the Markdown and HTML reports into a run's folder. Synchronous: it also runs on exit. */
export function writePages(_run: StoredRun): void {}

/** Called once at the end with every target's run, for GITHUB_STEP_SUMMARY. */
export function publishSummary(_runs: readonly StoredRun[]): void {}
