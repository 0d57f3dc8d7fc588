import type { Reporter, TestProject, Vitest } from 'vitest/node'

// Everything that leans on Vitest beyond its documented API. The package tests run it on each major.

const adapted = new WeakSet<Vitest>()

export function adaptVitest(vitest: Vitest, project: TestProject): void {
  // Set here, it also holds against --maxWorkers and VITEST_MAX_WORKERS.
  project.config.maxWorkers = 1
  if (adapted.has(vitest)) return
  adapted.add(vitest)

  // Vitest 5 lists tests by parsing the file, which cannot see generated ones.
  const collect = vitest.collect.bind(vitest) as (filters?: string[], options?: object) => never
  vitest.collect = (filters?: string[], options?: object) =>
    collect(filters, { ...options, staticParse: false })
}

/** Adds the reporter once. One that is named in a config would be dropped by `--reporter`. */
export function addReporter<T extends Reporter>(
  vitest: Vitest,
  Kind: new (vitest: Vitest) => T,
): T {
  const reporters = vitest.config.reporters as unknown[]
  const present = reporters.find((reporter) => reporter instanceof Kind)
  if (present) return present as T
  const reporter = new Kind(vitest)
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
