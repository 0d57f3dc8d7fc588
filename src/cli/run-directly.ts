import { constants } from 'node:os'
import { pathToFileURL } from 'node:url'
import { loadSuite } from '../../suites/index.ts'
import { isUsageError, messageOf } from '../errors.ts'
import { planCases } from '../plan/plan-cases.ts'
import { exitCodeOfError, gravestExitCode } from '../run/exit-code.ts'
import type { CaseResult } from '../run/result.ts'
import { reportRuns } from '../session/report-runs.ts'
import type { ResolvedTarget } from '../session/resolve-target.ts'
import { startSession } from '../session/session.ts'
import { watchRun } from '../session/watch-run.ts'
import { printable } from '../text/printable.ts'

/** Gives a target's session the part that Vitest otherwise plays: asking for each case in turn. */
export async function runDirectly(resolved: ResolvedTarget): Promise<void> {
  const watched = watchRun(resolved.target, undefined)
  const reporting = reportRuns([watched], { stdoutIsTaken: false, live: true })
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => process.exit(128 + constants.signals[signal]))
  }
  const stray: unknown[] = []
  const noteStray = (error: unknown): void => void stray.push(error)
  process.on('uncaughtException', noteStray)

  const results: CaseResult[] = []
  const errors = await runCases(resolved, watched.folder, results).then(
    () => [],
    (error: unknown) => [error],
  )
  watched.ended({ results, refused: errors.some(isUsageError) })
  const { runs, code } = await reporting.end(false)
  process.off('uncaughtException', noteStray)

  const unrecorded = [...(runs[0]?.record.setupFailure ? [] : errors), ...stray]
  for (const error of unrecorded) {
    process.stderr.write(`${printable(`${resolved.target.name}: ${messageOf(error)}`)}\n`)
  }
  process.exitCode = gravestExitCode([code, ...unrecorded.map(exitCodeOfError)])
}

async function runCases(
  { target, narrowed }: ResolvedTarget,
  folder: string,
  results: CaseResult[],
): Promise<void> {
  const importFile = (path: string): Promise<unknown> => import(pathToFileURL(path).href)
  const context = { settings: target.settings, root: target.root, importFile }
  const plan = await planCases(context, loadSuite)
  const stop = new AbortController()
  const gated = { filtered: narrowed }
  const session = await startSession({ target, plan, folder, signal: stop.signal, gated })
  try {
    for (const position of plan.cases.keys()) results.push(await session.resultAt(position))
    await session.finish()
  } finally {
    stop.abort()
    await session.close()
  }
}
