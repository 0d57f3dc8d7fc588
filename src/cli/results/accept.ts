import { relative, resolve } from 'node:path'
import { renderAcceptance } from '../../../reporters/terminal/acceptance.ts'
import { optionsFor } from '../../../reporters/terminal/style.ts'
import { isUsageError, messageOf, UsageError } from '../../errors.ts'
import { acceptRun } from '../../gate/accept-run.ts'
import { readBaselineIfAny, writeBaseline } from '../../gate/baseline-file.ts'
import { createBaselineLookup } from '../../gate/baseline-lookup.ts'
import { whatChanged } from '../../gate/what-changed.ts'
import { whatGotWorse } from '../../gate/what-got-worse.ts'
import { entriesOfType, readJournal } from '../../run/journal.ts'
import { isOwnRun } from '../../run/seal.ts'
import type { StoredRun } from '../../run/stored-run.ts'
import { oneLine } from '../../text/printable.ts'
import { settingsFrom } from '../setting-flags.ts'
import { type LibraryOptions, openLibrary, openNamedRun, type RunLibrary } from './run-library.ts'

type AcceptOptions = LibraryOptions & { baseline?: string }

export async function accept(name: string, options: AcceptOptions): Promise<void> {
  const library = await openLibrary(options)
  const stored = openNamedRun(library, name)
  const { record, folder } = stored
  const path = baselinePath(stored, library, options)
  const file = relative(process.cwd(), path).startsWith('..') ? path : relative(process.cwd(), path)
  const old = readBaselineIfAny(path)
  const journal = readJournal(folder)
  const acceptance = acceptRun(record, journal, old)
  // A run that was resumed since it was accepted has more to give.
  const isNews = acceptance.worse.size + acceptance.mended.length + acceptance.fresh.length > 0
  if (old?.run === record.id && !(isNews && entriesOfType(journal, 'resume').length > 0)) {
    return console.log(oneLine(`The run ${record.id} is the baseline in ${file} already.`))
  }
  try {
    writeBaseline(path, acceptance.baseline)
  } catch (error) {
    if (isUsageError(error)) throw error
    throw new UsageError(`Cannot write ${file}: ${messageOf(error)}. The old one is as it was.`)
  }
  const tried = { ...record, cases: record.cases.filter(({ untried }) => !untried) }
  const changes = old ? whatChanged(record, createBaselineLookup(old, record, null)) : []
  const lowerSuites = old ? whatGotWorse(tried, old) : []
  const accepted = { ...acceptance, record, file, changes, lowerSuites }
  console.log(renderAcceptance(accepted, optionsFor(process.stdout)))
}

/** A run from elsewhere never decides which file is written. */
function baselinePath(
  { folder, record }: StoredRun,
  { targets }: RunLibrary,
  { baseline }: AcceptOptions,
): string {
  if (baseline) return resolve(baseline)
  const target = targets.find(({ name }) => name === record.target)
  const own = isOwnRun(folder, record) && record.settings.baseline
  if (own) return resolve(target?.root ?? '.', own)
  if (target?.settings.baseline) return resolve(target.root, target.settings.baseline)
  const variable = settingsFrom({}).baseline
  if (variable) return resolve(variable)
  throw new UsageError(
    `Name the file to write with --baseline FILE. No config here gives one for the target ${record.target}.`,
  )
}
