import { UsageError } from '../errors.ts'
import { ownVersion } from '../own-package.ts'
import type { StoredRun } from '../run/stored-run.ts'
import { planTarget } from '../session/plan-target.ts'
import type { PlannedTarget } from '../session/reach-server.ts'
import { listSome } from '../text/list-some.ts'
import { printable } from '../text/printable.ts'
import { type Given, restoreTarget } from './restore-target.ts'

/** A stored run's target and cases, as its rerun command would give them. */
export async function reopenRun(run: StoredRun, given: Given): Promise<PlannedTarget> {
  const { record } = run
  const target = await restoreTarget(run, given)
  const plan = await planTarget(target)
  const revisions = new Map(plan.cases.map(({ id, revision }) => [id, revision]))
  const changed = record.cases.filter(({ id, revision }) => revisions.get(id) !== revision)
  if (changed.length === 0) return { target, plan }
  const ids = [...new Set(changed.map(({ id }) => id))]
  const problem = `${listSome(ids)} ${ids.length === 1 ? 'has' : 'have'} changed since the run ${record.id}.`
  // An upgrade revises graders, and must not cost its user the last run. The first wrote no traits.
  const isUpgrade = record.toolVersion !== ownVersion() || !record.traits
  if (!isUpgrade) throw new UsageError(`${problem} Make a new run with --repeat-and-isolate.`)
  console.error(
    printable(`${problem} Today's tests are used, so a case that passes now may owe that to them.`),
  )
  return { target, plan }
}
