import { createProgress, type Progress } from '../../reporters/terminal/progress.ts'
import { renderReport, renderTargets } from '../../reporters/terminal/report.ts'
import { optionsFor } from '../../reporters/terminal/style.ts'
import { EXIT, type ExitCode, exitCodeOf, gravestExitCode } from '../run/exit-code.ts'
import { printable } from '../text/printable.ts'
import { canAsk } from './can-ask.ts'
import { type FinishedRun, saveRuns } from './conclude.ts'
import { confirmWorseBaseline } from './confirm-worse-baseline.ts'
import { guardOutput } from './guard-output.ts'
import type { WatchedRun } from './watch-run.ts'
import { pointToReport } from './write-pages.ts'

export interface Reporting {
  progress: Progress
  /** Saves and shows the runs that started, and gives the exit code that their records earn. */
  end(interrupted: boolean): Promise<{ runs: FinishedRun[]; code: ExitCode }>
}

interface ScreenUse {
  /** Something else writes a format there that our lines would spoil. */
  stdoutIsTaken: boolean
  /** Whether a terminal's last line is ours to redraw. */
  live: boolean
}

/** Shows the progress of runs, and reports them when they end or when the process does. */
export function reportRuns(watched: readonly WatchedRun[], screen: ScreenUse): Reporting {
  const wantsJson = watched.some(({ target }) => target.settings.json)
  if (wantsJson) guardOutput()
  const output = wantsJson || screen.stdoutIsTaken ? process.stderr : process.stdout
  const progress = createProgress(output, screen.live && output.isTTY === true)
  const stops = watched.map((run) => run.follow(progress))

  function conclude(interrupted: boolean): FinishedRun[] {
    for (const stop of stops) stop()
    progress.stop()
    return watched.flatMap((run) => run.conclude(interrupted) ?? [])
  }

  function onExit(): void {
    for (const stream of [process.stdout, process.stderr]) blockOnWrites(stream)
    report(conclude(true), output)
    // A failure on the way may have set 1 already, and a signal other than Ctrl-C keeps its own code.
    if (Number(process.exitCode ?? 0) < 128) process.exitCode = EXIT.interrupted
  }

  // Ctrl-C exits without ending the runs.
  process.once('exit', onExit)
  return {
    progress,
    async end(interrupted) {
      process.off('exit', onExit)
      const runs = conclude(interrupted)
      if (canAsk()) for (const run of runs) await confirmWorseBaseline(run.record)
      return { runs, code: report(runs, output) }
    },
  }
}

/** An exiting process drops what a pipe has not yet taken, and Node has no public switch for that. */
function blockOnWrites(stream: NodeJS.WriteStream): void {
  const { _handle: handle } = stream as { _handle?: { setBlocking?(blocks: boolean): void } }
  handle?.setBlocking?.(true)
}

function report(runs: readonly FinishedRun[], output: NodeJS.WriteStream): ExitCode {
  const unsaved = saveRuns(runs)
  for (const { target, record } of runs) {
    output.write(`\n${renderReport(record, optionsFor(output))}\n`)
    if (target.settings.json) process.stdout.write(`${JSON.stringify(record)}\n`)
  }
  const records = runs.map(({ record }) => record)
  const table = renderTargets(records, optionsFor(output))
  if (table) output.write(`\n${table}\n`)
  for (const message of unsaved) process.stderr.write(`${printable(message)}\n`)
  for (const { folder } of runs) output.write(pointToReport(folder))
  return gravestExitCode([...records.map(exitCodeOf), ...unsaved.map(() => EXIT.unmeasured)])
}
