import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { RunnerTask, RunnerTestFile } from 'vitest'
import type {
  Reporter,
  TestCase,
  TestModule,
  TestProject,
  TestSpecification,
  Vitest,
} from 'vitest/node'
import type { Shard } from '../run/record.ts'

// Everything that leans on Vitest beyond its documented API. The package tests run it on each major.

const adapted = new WeakSet<Vitest>()
const targetProjects = new WeakSet<TestProject>()

/** Above any that a user would give, so that no test of theirs shares the machine with a target. */
const FIRST_GROUP = 10_000

export function adaptVitest(vitest: Vitest, project: TestProject, entry: string): void {
  const { shard } = vitest.config
  targetProjects.add(project)
  if (shard) enterByShard(project, entry, shard)
  if (adapted.has(vitest)) return
  adapted.add(vitest)
  if (shard) keepTargetsInEveryShard(vitest)

  // Vitest 5 lists tests by parsing the file, which cannot see generated ones.
  const collect = vitest.collect.bind(vitest) as (filters?: string[], options?: object) => never
  vitest.collect = (filters?: string[], options?: object) =>
    collect(filters, { ...options, staticParse: false })
}

/** A merge keeps one module for each path, so each shard needs a test file of its own. */
function enterByShard(project: TestProject, entry: string, { index, count }: Shard): void {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'tool-eval-')))
  process.once('exit', () => rmSync(dir, { recursive: true, force: true }))
  const file = `shard-${index}-of-${count}.js`
  writeFileSync(join(dir, file), `import ${JSON.stringify(entry)}\n`)
  Object.assign(project.config, { dir, include: [file], passWithNoTests: true })
}

/** Vitest deals out files. A target is one file, which picks its own share of the cases. */
function keepTargetsInEveryShard({ config }: Vitest): void {
  // Vitest refuses more shards than files unless this is set.
  config.passWithNoTests = true
  const Sequencer = config.sequence.sequencer
  config.sequence.sequencer = class extends Sequencer {
    override shard = async (specs: TestSpecification[]): Promise<TestSpecification[]> => {
      const others = specs.filter(({ project }) => !targetProjects.has(project))
      const dealt: TestSpecification[] = await Sequencer.prototype.shard.call(this, others)
      return [...dealt, ...specs.filter(({ project }) => targetProjects.has(project))]
    }
  }
}

/** Each wave runs side by side, after the one before. Set here, that holds against --maxWorkers. */
export function runInWaves(waves: readonly (readonly TestProject[])[]): void {
  for (const [index, wave] of waves.entries()) {
    for (const { config } of wave) {
      config.maxWorkers = wave.length
      config.sequence = { ...config.sequence, groupOrder: FIRST_GROUP + index }
    }
  }
}

/** Whether the user gave --no-file-parallelism, or set it so at the config's root. */
export function wantsOneAtATime({ config }: Vitest): boolean {
  return (config as { fileParallelism?: boolean }).fileParallelism === false
}

/** Whether the user gave -t or --tags-filter. A shard cannot tell that from its own tests. */
export function filtersTests({ config }: Vitest): boolean {
  return Boolean(config.testNamePattern || config.tagsFilter?.length)
}

/** Whether the user gave -u. */
export function wantsUpdate({ config }: Vitest): boolean {
  return config.snapshotOptions.updateSnapshot === 'all'
}

/** Whether --project picked the projects that run by name, and not by leaving others out. */
export function namesProjects({ config }: Vitest): boolean {
  const filters = [config.project ?? []].flat()
  return filters.length > 0 && filters.every((filter) => !/^!|^\*+$/.test(filter))
}

/** Adds the reporter once. One that is named in a config would be dropped by `--reporter`. */
export function addReporter<T extends Reporter>(
  vitest: Vitest,
  Kind: new (vitest: Vitest, isCommand: boolean) => T,
  isCommand: boolean,
): T {
  const reporters = vitest.config.reporters as unknown[]
  const present = reporters.find((reporter) => reporter instanceof Kind)
  if (present) return present as T
  const reporter = new Kind(vitest, isCommand)
  reporters.push(reporter)
  return reporter
}

/** Whether another reporter writes a format to stdout that our lines would spoil. */
export function stdoutIsTaken(vitest: Vitest): boolean {
  return (vitest.config.reporters as unknown[]).some(
    (reporter) =>
      Array.isArray(reporter) && /^(json|junit|tap|tap-flat)$/.test(String(reporter[0])),
  )
}

/**
 * Vitest's JUnit reporter names a test's class by its file. Ours lies wherever the package was
 * installed, or for a shard in a temporary folder, so that reporter is told `tool-eval/TARGET`.
 */
export function nameTargetsInJUnit(vitest: Vitest): void {
  const renamed = (module: TestModule): TestModule => {
    if (!targetProjects.has(module.project)) return module
    const name = `tool-eval/${module.project.name}`
    const filepath = join(vitest.config.root, name)
    const file = { ...(module as unknown as { task: RunnerTestFile }).task, name, filepath }
    const adopt = (task: RunnerTask): RunnerTask =>
      task.type === 'suite' ? { ...task, file, tasks: task.tasks.map(adopt) } : { ...task, file }
    return Object.create(module, { task: { value: { ...file, tasks: file.tasks.map(adopt) } } })
  }
  for (const reporter of (vitest as unknown as { reporters: Reporter[] }).reporters) {
    const { constructor: kind, onTestRunEnd }: Reporter = Object.getPrototypeOf(reporter)
    if (kind.name !== 'JUnitReporter') continue
    reporter.onTestRunEnd = (modules, ...rest) =>
      onTestRunEnd?.call(reporter, modules.map(renamed), ...rest)
  }
}

interface PrintingReporter {
  verbose?: boolean
  printTestCase?(state: string, test: TestCase): void
  printErrorsSummary?(files: RunnerTestFile[], errors: unknown[]): void
}

/**
 * Vitest's own reporters print each failed test twice, so one fault would fill many screens. Unless
 * the user asked for every test, they give only the counts of a target whose failures our report has.
 * The tests still fail, and no other reporter sees a difference.
 */
export function leaveCasesToOurReport(
  vitest: Vitest,
  isReported: (module: TestModule) => boolean,
): void {
  for (const reporter of (vitest as unknown as { reporters: PrintingReporter[] }).reporters) {
    // The class's own methods, so that a rerun in watch mode does not wrap them again.
    const { printTestCase, printErrorsSummary }: PrintingReporter = Object.getPrototypeOf(reporter)
    if (reporter.verbose || !printTestCase || !printErrorsSummary) continue
    reporter.printTestCase = (state, test) => {
      if (!targetProjects.has(test.project)) printTestCase.call(reporter, state, test)
    }
    reporter.printErrorsSummary = (files, errors) => {
      const others = files.filter((file) => {
        const module = vitest.state.getReportedEntity(file) as TestModule
        return !targetProjects.has(module.project) || !isReported(module)
      })
      printErrorsSummary.call(reporter, others, errors)
    }
  }
}
