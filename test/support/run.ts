import './built-ins.ts'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { planCases } from '../../src/plan/plan-cases.ts'
import { readJournal } from '../../src/run/journal.ts'
import { findRunToResume } from '../../src/run/resume.ts'
import { newRunFolder } from '../../src/run/run-folder.ts'
import { concludeRecord, saveBaseline } from '../../src/session/conclude.ts'
import { resolveWithSuites } from '../../src/session/resolve-target.ts'
import { startSession } from '../../src/session/session.ts'
import { applyRecipe } from '../../src/settings/recipe/apply.ts'
import { createTarget } from '../../src/settings/target.ts'
import { loadSuite } from '../../suites/index.ts'

/**
 * Runs a target from its settings to its record, over a real socket but without a second Vitest,
 * which would cost seconds a test. The record also has `folder`. Paths in `flags` must be absolute.
 */
export function run(flags, options) {
  const root = mkdtempSync(join(tmpdir(), 'tool-eval-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  return runIn(root, flags, options)
}

/** The same in a folder of the caller's, and so outside a test too. `bail` stops at a regression. */
export async function runIn(root, flags, { filtered = false, bail = false } = {}) {
  const resolved = await resolveWithSuites({ name: 'default', flags }, root)
  const settings = applyRecipe(resolved.settings, root)
  const target = createTarget('default', root, { ...resolved, settings }, [])
  const context = { settings, root, importFile: (path) => import(path) }
  const plan = await planCases(context, loadSuite)
  const folder = settings.resume ? findRunToResume(target) : newRunFolder(target)
  const { signal } = new AbortController()

  const session = await startSession({ target, plan, folder, signal, gated: { filtered } })
    // A failed setup is in the record, unless it was refused before the journal was touched.
    .catch((error) => {
      if (settings.resume || readJournal(folder).length === 0) throw error
    })
  if (session) {
    for (const index of plan.cases.keys()) {
      const result = await session.resultAt(index)
      if (bail && session.standingOf(result).state === 'regressed') break
    }
    await session.finish().finally(session.close)
  }
  const record = concludeRecord(readJournal(folder), false)
  saveBaseline({ target, folder, record })
  return { ...record, folder }
}

export const outcomesOf = (record) => record.cases.map(({ outcome, cause }) => cause ?? outcome)
