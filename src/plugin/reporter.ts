import type { UserConsoleLog } from 'vitest'
import type {
  Reporter,
  TestModule,
  TestProject,
  TestRunEndReason,
  TestSpecification,
  Vitest,
} from 'vitest/node'
import { isUsageError } from '../errors.ts'
import { refuseSharedUpdate } from '../gate/baseline-file.ts'
import { EXIT, gravestExitCode } from '../run/exit-code.ts'
import { findUnreached } from '../run/resume.ts'
import { planWaves } from '../run/waves.ts'
import { type Reporting, reportRuns } from '../session/report-runs.ts'
import { watchMerge } from '../session/watch-merge.ts'
import { type WatchedRun, watchRun } from '../session/watch-run.ts'
import type { Target } from '../settings/target.ts'
import { printable } from '../text/printable.ts'
import { findUnmerged, findUnrecordedFailures, isWhollyRecorded } from './unrecorded-failures.ts'
import {
  leaveCasesToOurReport,
  nameTargetsInJUnit,
  runInWaves,
  stdoutIsTaken,
  wantsOneAtATime,
} from './vitest-internals.ts'

/** Follows the targets of one Vitest run, then writes and shows their reports and sets the exit code. */
export class ToolEvalReporter implements Reporter {
  readonly #vitest: Vitest
  /** Whether `tool-eval` started Vitest. */
  readonly #isCommand: boolean
  readonly #targets = new Map<TestProject, Target>()
  /** By name, the targets that take part in the current run. */
  readonly #runs = new Map<string, WatchedRun>()
  #reporting: Reporting | undefined

  constructor(vitest: Vitest, isCommand: boolean) {
    this.#isCommand = isCommand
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
    this.#reporting = undefined
    leaveCasesToOurReport(this.#vitest, isWhollyRecorded)
    nameTargetsInJUnit(this.#vitest)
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
    if (this.#runs.size === 0) return
    this.#reporting = reportRuns([...this.#runs.values()], {
      stdoutIsTaken: stdoutIsTaken(this.#vitest),
      // Under plain Vitest its own reporter has the live part of the screen.
      live: this.#isCommand,
    })
    for (const { name } of unreached) {
      this.#reporting.progress.note(name, 'nothing to resume, so it starts afresh')
    }
  }

  onTestModuleEnd(module: TestModule): void {
    const left = module.meta().toolEvalShard
    const shard = this.#runs.get(module.project.name)?.ended({
      results: [...module.children.allTests()].flatMap((test) => test.meta().toolEval ?? []),
      refused: [...module.children.allSuites()].some((suite) => suite.errors().some(isUsageError)),
      shard: left?.entries.length || module.ok() ? left : undefined,
    })
    if (shard) module.meta().toolEvalShard = shard
  }

  onUserConsoleLog({ content, taskId }: UserConsoleLog): void {
    // Vitest's own reporters print logs, and only the command runs without them.
    if (!this.#isCommand) return
    const name = this.#vitest.state.idMap.get(taskId ?? '')?.file.projectName ?? ''
    for (const line of content.trimEnd().split('\n')) {
      this.#reporting?.progress.note(name, line)
    }
  }

  async onTestRunEnd(
    modules: readonly TestModule[],
    errors: readonly unknown[],
    reason: TestRunEndReason,
  ): Promise<void> {
    if (!this.#reporting) return
    // `--bail` ends a run for the same reason as Ctrl-C does, but a case has failed by then.
    const bailed = Boolean(this.#vitest.config.bail) && modules.some((module) => !module.ok())
    const interrupted = reason === 'interrupted' && !bailed
    const { runs, code: recorded } = await this.#reporting.end(interrupted)
    const failures = findUnrecordedFailures(modules, errors, runs, new Set(this.#runs.keys()))
    const { mergeReports, project } = this.#vitest.config
    if (mergeReports) failures.push(...findUnmerged(runs, this.#runs.keys(), project.length > 0))
    for (const { message, shownByVitest } of failures) {
      if (message && (!shownByVitest || this.#isCommand))
        process.stderr.write(`${printable(message)}\n`)
    }
    // Vitest has set 1 for whatever failed. With nothing failed, the code is someone else's verdict.
    const isForeign =
      Boolean(process.exitCode) && errors.length === 0 && modules.every((module) => module.ok())
    const code = gravestExitCode([
      ...(interrupted ? [EXIT.interrupted] : []),
      recorded,
      ...failures.map(({ code }) => code),
    ])
    if (code !== EXIT.ok || !isForeign || this.#vitest.config.shard || this.#vitest.config.watch)
      process.exitCode = code
  }
}
