import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { concludeRecord } from '../../src/plugin/conclude.ts'
import { startSession } from '../../src/plugin/session.ts'
import { readJournal } from '../../src/run/journal.ts'
import { planCases } from '../../src/run/plan.ts'
import { newRunFolder } from '../../src/run/run-folder.ts'
import { schedule } from '../../src/run/schedule.ts'
import { resolveSettings } from '../../src/settings/resolve.ts'
import { createTarget } from '../../src/settings/target.ts'
import { loadSuite } from '../../suites/index.ts'

/**
 * Runs a target from its settings to its record, over a real socket but without a second Vitest,
 * which would cost seconds a test. The record also has `folder`. Paths in `flags` must be absolute.
 */
export async function run(flags) {
  const root = mkdtempSync(join(tmpdir(), 'tool-eval-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const target = createTarget('default', root, resolveSettings({ name: 'default', flags }), [])
  const { settings } = target
  const context = { settings, root, importFile: (path) => import(path) }
  const plan = await planCases(context, loadSuite)
  const folder = newRunFolder(target)
  const { signal } = new AbortController()

  // A failed setup is in the record.
  const session = await startSession({ target, context, plan, folder, signal }).catch(
    () => undefined,
  )
  if (session) {
    const resultAt = schedule({
      items: plan.cases,
      limitOf: ({ concurrency }) => concurrency ?? settings.parallel,
      run: session.run.execute,
    })
    for (const index of plan.cases.keys()) await resultAt(index)
    await session.finish().finally(session.close)
  }
  return { ...concludeRecord(readJournal(folder), false), folder }
}

export const outcomesOf = (record) => record.cases.map(({ outcome, cause }) => cause ?? outcome)
