import type { TestCase, TestModule } from 'vitest/node'
import { textAt } from '../json.ts'
import { EXIT, type ExitCode, exitCodeOfError } from '../run/exit-code.ts'
import type { FinishedRun } from '../session/conclude.ts'

/** The error by which Vitest's own reporters learn of a verdict. The record has it already. */
export const GATE_FAILURE = 'GateFailure'

/** The errors by which they learn of a case's result. */
export const CASE_ERRORS = { regression: 'Regression', error: 'InfraError', failure: 'CaseFailure' }

/** Something that keeps a run from being green, although no record shows it. */
export interface UnrecordedFailure {
  code: ExitCode
  message?: string
  shownByVitest?: true
}

/** The exit code is ours to set, so it must not hide what Vitest alone knows to be wrong. */
export function findUnrecordedFailures(
  modules: readonly TestModule[],
  unhandled: readonly unknown[],
  runs: readonly FinishedRun[],
  targets: ReadonlySet<string>,
): UnrecordedFailure[] {
  const failures = unhandled.map((error) => toFailure(error, 'Unhandled error'))
  const tests = modules.flatMap((module) => [...module.children.allTests()])

  for (const module of modules) {
    const { name } = module.project
    const record = runs.find(({ target }) => target.name === name)?.record
    if (!targets.has(name)) {
      if (!module.ok()) failures.push({ code: EXIT.failed })
    } else if (!record?.setupFailure) {
      const suites = [module, ...module.children.allSuites()]
      failures.push(
        ...suites
          .flatMap((suite) => suite.errors())
          .filter((error) => error.name !== GATE_FAILURE)
          .map((error) => toFailure(error, name)),
      )
    }
  }

  // A test that failed with no result met a fault of ours, such as a full disk.
  const broken = tests.find(
    (test) => targets.has(test.project.name) && !test.ok() && !test.meta().toolEval,
  )
  if (broken) failures.push(toFailure(broken.result().errors?.[0], broken.project.name))

  const stray = tests.flatMap((test) => (targets.has(test.project.name) ? strayErrors(test) : []))
  if (stray[0])
    failures.push({ ...toFailure(stray[0], 'A test failed outside its record'), code: EXIT.failed })

  const nothingRan = runs.length === 0 && tests.every((test) => test.result().state === 'skipped')
  // A filter may leave one shard nothing, and the merge will tell if it left them all so.
  const isShard = modules.some(({ project }) => project.vitest.config.shard)
  if (nothingRan && !isShard && failures.length === 0) {
    failures.push({
      code: EXIT.usage,
      message: 'The selection matches no case, so nothing was tested.',
    })
  }
  return failures
}

/** What failed a case's test besides its result, such as a soft assertion or a hook of the user's. */
function strayErrors(test: TestCase): unknown[] {
  const errors = (test.meta().toolEval && test.result().errors) || []
  return errors.filter(({ name }) => !Object.values(CASE_ERRORS).includes(name ?? ''))
}

/** Whether everything that failed in a target's module is in its record. */
export function isWhollyRecorded(module: TestModule): boolean {
  const errors = [module, ...module.children.allSuites()].flatMap((suite) => suite.errors())
  return (
    errors.every(({ name }) => name === GATE_FAILURE) &&
    [...module.children.allTests('failed')].every(
      (test) => test.meta().toolEval && strayErrors(test).length === 0,
    )
  )
}

/** The targets that no blob report had results of. Unless --project `named` them, none was meant to. */
export function findUnmerged(
  runs: readonly FinishedRun[],
  targets: Iterable<string>,
  named: boolean,
): UnrecordedFailure[] {
  return [...targets]
    .filter((name) => !runs.some(({ target }) => target.name === name))
    .map((name) => ({
      code: named ? EXIT.unmeasured : EXIT.ok,
      message: `${name}: no blob report has results of this target, so it was not judged.`,
    }))
}

function toFailure(error: unknown, where: string): UnrecordedFailure {
  return {
    code: exitCodeOfError(error),
    message: `${where}: ${textAt(error, 'message') ?? String(error)}`,
    shownByVitest: true,
  }
}
