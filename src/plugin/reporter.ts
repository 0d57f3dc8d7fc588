import type { UserConsoleLog } from 'vitest'
import type {
  Reporter,
  TestModule,
  TestProject,
  TestRunEndReason,
  TestSpecification,
  Vitest,
} from 'vitest/node'
import { loadJUnitLibrary } from '../../reporters/junit/render-junit.ts'
import { createProgress, type Progress } from '../../reporters/terminal/progress.ts'
import { renderReport, renderTargets } from '../../reporters/terminal/report.ts'
import { optionsFor } from '../../reporters/terminal/style.ts'
import { refuseSharedUpdate } from '../gate/baseline-file.ts'
import { EXIT, type ExitCode, exitCodeOf, gravestExitCode } from '../run/exit-code.ts'
import { findUnreached } from '../run/resume.ts'
import { planWaves } from '../run/waves.ts'
import { canAsk } from '../session/can-ask.ts'
import { type FinishedRun, saveRuns } from '../session/conclude.ts'
import { confirmWorseBaseline } from '../session/confirm-worse-baseline.ts'
import { guardOutput } from '../session/guard-output.ts'
import { pointToReport } from '../session/write-pages.ts'
import type { Target } from '../settings/target.ts'
import { printable } from '../text/printable.ts'
import { currentInvocation } from './invocation.ts'
import {
  findUnmerged,
  findUnrecordedFailures,
  isWhollyRecorded,
  type UnrecordedFailure,
} from './unrecorded-failures.ts'
import {
  leaveCasesToOurReport,
  runInWaves,
  stdoutIsTaken,
  wantsOneAtATime,
} from './vitest-internals.ts'
import { watchMerge } from './watch-merge.ts'
import { type WatchedRun, watchRun } from './watch-run.ts'

/** Follows the targets of one Vitest run, then writes and shows their reports and sets the exit code. */
export class ToolEvalReporter implements Reporter {
  readonly #vitest: Vitest
  readonly #targets = new Map<TestProject, Target>()
  /** By name, the targets that take part in the current run. */
  readonly #runs = new Map<string, WatchedRun>()
  #output: NodeJS.WriteStream = process.stdout
  #progress: Progress | undefined
  #stopFollowing: (() => void)[] = []

  constructor(vitest: Vitest) {
    this.#vitest = vitest
  }

  addTarget(project: TestProject, target: Target): void {
    this.#targets.set(project, target)
    refuseSharedUpdate([...this.#targets.values()])
    const waves = planWaves([...this.#targets], ([, { settings }]) => settings)
    const projects = waves.map((wave) => wave.map(([member]) => member))
    runInWaves(wantsOneAtATime(this.#vitest) ? projects.flat().map((one) => [one]) : projects)
  }

  onTestRunStart(specifications: readonly TestSpecification[]): void {
    const { shard, mergeReports } = this.#vitest.config
    this.#runs.clear()
    leaveCasesToOurReport(this.#vitest, isWhollyRecorded)
    // A target none of whose shards came must not drop out of a merge unseen.
    const selected = [...this.#targets].filter(
      ([project]) => mergeReports || specifications.some((spec) => spec.project === project),
    )
    const unreached = mergeReports
      ? []
      : findUnreached(
          selected.map(([, target]) => target),
          shard,
        )
    for (const [project, given] of selected) {
      const target = unreached.includes(given)
        ? { ...given, settings: { ...given.settings, resume: undefined } }
        : given
      const run = mergeReports ? watchMerge(target) : watchRun(target, shard)
      this.#runs.set(project.name, run)
      project.provide('toolEvalTarget', target)
      project.provide('toolEvalRunFolder', run.folder)
    }
    const wantsJson = [...this.#targets.values()].some(({ settings }) => settings.json)
    if (wantsJson) guardOutput()
    this.#output = wantsJson || stdoutIsTaken(this.#vitest) ? process.stderr : process.stdout
    // Under plain Vitest its own reporter has the live part of the screen.
    const live = this.#output.isTTY === true && currentInvocation() !== undefined
    const progress = createProgress(this.#output, live)
    this.#progress = progress
    for (const { name } of unreached) progress.note(name, 'nothing to resume, so it starts afresh')
    this.#stopFollowing = [...this.#runs.values()].map((run) => run.follow(progress))
    // On Ctrl-C Vitest exits without ending the run.
    process.once('exit', this.#onExit)
  }

  onTestModuleStart(): void {
    // This thread is idle now, and at the end the user would wait for it.
    loadJUnitLibrary()
  }

  onTestModuleEnd(module: TestModule): void {
    this.#runs.get(module.project.name)?.moduleEnded(module)
  }

  onUserConsoleLog({ content, taskId }: UserConsoleLog): void {
    // Vitest's own reporters print logs, and only the command runs without them.
    if (!currentInvocation()) return
    const name = this.#vitest.state.idMap.get(taskId ?? '')?.file.projectName ?? ''
    for (const line of content.trimEnd().split('\n')) {
      this.#progress?.note(name, line)
    }
  }

  async onTestRunEnd(
    modules: readonly TestModule[],
    errors: readonly unknown[],
    reason: TestRunEndReason,
  ): Promise<void> {
    process.off('exit', this.#onExit)
    if (this.#runs.size === 0) return
    // `--bail` ends a run for the same reason as Ctrl-C does, but a case has failed by then.
    const bailed = Boolean(this.#vitest.config.bail) && modules.some((module) => !module.ok())
    const interrupted = reason === 'interrupted' && !bailed
    const runs = this.#conclude(interrupted)
    if (canAsk()) for (const run of runs) await confirmWorseBaseline(run.record)
    const codes = this.#report(runs)
    const failures = findUnrecordedFailures(modules, errors, runs, new Set(this.#runs.keys()))
    const { mergeReports, project } = this.#vitest.config
    if (mergeReports) failures.push(...findUnmerged(runs, this.#runs.keys(), project.length > 0))
    this.#show(failures)
    // Vitest has set 1 for whatever failed. With nothing failed, the code is someone else's verdict.
    const isForeign =
      Boolean(process.exitCode) && errors.length === 0 && modules.every((module) => module.ok())
    const code = gravestExitCode([
      ...(interrupted ? [EXIT.interrupted] : []),
      ...codes,
      ...failures.map(({ code }) => code),
    ])
    if (code !== EXIT.ok || !isForeign || this.#vitest.config.shard || this.#vitest.config.watch)
      process.exitCode = code
  }

  readonly #onExit = (): void => {
    this.#report(this.#conclude(true))
    // A failure on the way may have set 1 already, and a signal other than Ctrl-C keeps its own code.
    if (Number(process.exitCode ?? 0) < 128) process.exitCode = EXIT.interrupted
  }

  #conclude(interrupted: boolean): FinishedRun[] {
    for (const stop of this.#stopFollowing.splice(0)) stop()
    this.#progress?.stop()
    return [...this.#runs.values()].flatMap((run) => run.conclude(interrupted) ?? [])
  }

  #report(runs: readonly FinishedRun[]): ExitCode[] {
    const unsaved = saveRuns(runs).map(
      (message): UnrecordedFailure => ({ code: EXIT.unmeasured, message }),
    )
    for (const { target, record } of runs) {
      const report = renderReport(record, optionsFor(this.#output))
      this.#output.write(`\n${report}\n`)
      if (target.settings.json) process.stdout.write(`${JSON.stringify(record)}\n`)
    }
    const table = renderTargets(
      runs.map(({ record }) => record),
      optionsFor(this.#output),
    )
    if (table) this.#output.write(`\n${table}\n`)
    this.#show(unsaved)
    for (const { folder } of runs) this.#output.write(pointToReport(folder))
    return [...runs.map(({ record }) => exitCodeOf(record)), ...unsaved.map(({ code }) => code)]
  }

  #show(failures: readonly UnrecordedFailure[]): void {
    for (const { message, shownByVitest } of failures) {
      if (message && (!shownByVitest || currentInvocation()))
        process.stderr.write(`${printable(message)}\n`)
    }
  }
}
