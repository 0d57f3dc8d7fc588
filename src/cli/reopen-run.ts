import { loadSuite } from '../../suites/index.ts'
import { UsageError } from '../errors.ts'
import { didNotPass } from '../isolate/experiment.ts'
import { planCases } from '../run/plan.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { importOutsideVitest } from '../session/import-outside-vitest.ts'
import type { ReachOptions } from '../session/reach-server.ts'
import { listSome } from '../text/list-some.ts'
import { printable } from '../text/printable.ts'
import { type Given, restoreTarget } from './restore-target.ts'

/** A stored run's target and cases, as its rerun command would give them, less the failures whose test has changed. */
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
  const failures = record.cases.filter(didNotPass)
  const changed = failures.filter(({ id, revision }) => revisions.get(id) !== revision)
  if (changed.length === 0) return { target, context, plan }
  const ids = [...new Set(changed.map(({ id }) => id))]
  const problem = `${listSome(ids)} ${ids.length === 1 ? 'has' : 'have'} changed since the run ${record.id}`
  const fix = 'Make a new run with --repeat-and-isolate.'
  if (changed.length === failures.length) throw new UsageError(`${problem}. ${fix}`)
  console.error(printable(`${problem}, and will be left out. ${fix}`))
  const cases = plan.cases.filter(({ id }) => !ids.includes(id))
  return { target, context, plan: { ...plan, cases } }
}
