import { loadSuite } from '../../suites/index.ts'
import { UsageError } from '../errors.ts'
import { planCases } from '../run/plan.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { importOutsideVitest } from '../session/import-outside-vitest.ts'
import type { ReachOptions } from '../session/reach-server.ts'
import { printable } from '../text/printable.ts'
import { type Given, restoreTarget } from './restore-target.ts'

/** A stored run's target and cases, as its rerun command would give them. */
export async function reopenRun(
  run: StoredRun,
  given: Given,
): Promise<Omit<ReachOptions, 'signal'>> {
  const { record } = run
  const { target, notice } = await restoreTarget(run, given)
  if (notice) console.error(printable(notice))
  const context = { settings: target.settings, root: target.root, importFile: importOutsideVitest }
  const plan = await planCases(context, loadSuite)
  const revisions = new Map(plan.cases.map(({ id, revision }) => [id, revision]))
  const changed = record.cases.find(({ id, revision }) => revisions.get(id) !== revision)
  if (changed) {
    throw new UsageError(
      `${changed.id} has changed since the run ${record.id}. Make a new run with --repeat-and-isolate.`,
    )
  }
  return { target, context, plan }
}
