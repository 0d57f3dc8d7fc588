import { basename } from 'node:path'
import type { Entrant } from '../../compare/compare-runs.ts'
import { UsageError } from '../../errors.ts'
import type { RunRecord } from '../../run/record.ts'
import { targetOfRunId } from '../../run/stored-run.ts'
import { didYouMean } from '../../text/nearest.ts'
import {
  foldersOfTarget,
  noRuns,
  openIfReadable,
  openNamedRun,
  type RunLibrary,
} from './run-library.ts'

export interface ChosenRuns {
  entrants: Entrant[]
  notes: string[]
}

/** The runs that the user means, each with the one that it is held against. */
export function chooseEntrants(
  library: RunLibrary,
  names: string[],
  reference?: string,
): ChosenRuns {
  const notes = new Set<string>()
  const records: RunRecord[] = []
  const enter = (record: RunRecord): RunRecord => {
    const known = records.find(({ id }) => id === record.id)
    if (!known) records.push(record)
    return known ?? record
  }
  const open = (name: string): RunRecord =>
    tellingRuns(library, name, notes).next().value ?? openNamedRun(library, name).record
  const entered = (name: string): RunRecord | undefined =>
    records.find(({ target }) => target === name)

  for (const name of names.length > 0 ? names : usualTargets(library, notes)) enter(open(name))
  const asked = [...records]
  if (names.length > 1 && records.length === 1) {
    throw new UsageError(
      `${names.join(' and ')} are the same run. npx tool-eval history lists others.`,
    )
  }

  const references = new Map<RunRecord, RunRecord | undefined>()
  const chosen =
    reference === undefined ? undefined : (entered(reference) ?? enter(open(reference)))
  // A reference that is entered on the way is visited too, and may name one of its own.
  for (const record of records) {
    const name = chosen ? undefined : ownReference(library, record)
    // Between runs of one target, the question is what changed, not how it stands to another.
    if (
      name === undefined ||
      (records.length > 1 && records.every(({ target }) => target === record.target))
    )
      continue
    const found =
      entered(name) ?? (foldersOfTarget(library, name).length > 0 ? enter(open(name)) : undefined)
    if (!found) notes.add(missingReference(library, record.target, name))
    references.set(record, found)
  }
  if (records.length === 1) {
    const only = records[0] as RunRecord
    const previous = previousRun(library, only, notes)
    return {
      entrants: [{ record: previous }, { record: only, reference: previous }],
      notes: [...notes],
    }
  }

  // A run that is here only to be another's reference is not held against the first.
  const entrants = records.map((record): Entrant => {
    const usual = asked.includes(record) ? records[0] : undefined
    const against = chosen ?? (references.has(record) ? references.get(record) : usual)
    const mutual = !references.has(record) && against && references.get(against) === record
    return { record, reference: against === record || mutual ? undefined : against }
  })
  return { entrants, notes: [...notes] }
}

/** The config's targets in its order, or else all that have run, in the order they first did. */
function usualTargets(library: RunLibrary, notes: Set<string>): string[] {
  const configured = library.targets.map(({ name }) => name)
  const ran = configured.filter((name) => foldersOfTarget(library, name).length > 0)
  if (ran.length > 0) {
    const absent = configured.filter((name) => !ran.includes(name))
    if (absent.length > 0) notes.add(`No run yet: ${absent.join(', ')}.`)
    return ran
  }
  if (library.folders.length === 0) throw noRuns(library)
  return [...new Set(library.folders.toReversed().map((folder) => targetOfRunId(basename(folder))))]
}

/** A target's runs, newest first, less those that cannot stand for it. */
function* tellingRuns(
  library: RunLibrary,
  target: string,
  notes: Set<string>,
): Generator<RunRecord, undefined> {
  const passed: string[] = []
  for (const folder of foldersOfTarget(library, target)) {
    const record = openIfReadable(folder)?.record
    if (!record) continue
    const why = whyPassedOver(record)
    if (why) passed.push(`Passed over the newer run ${record.id}, as ${why}.`)
    else {
      for (const note of passed.splice(0).slice(0, 3)) notes.add(note)
      yield record
    }
  }
}

function whyPassedOver({ score, settings, shard }: RunRecord): string | undefined {
  if (score === null) return 'it scored nothing'
  if (shard) return 'it is one shard'
  return settings.cases && 'it reran single cases'
}

function previousRun(library: RunLibrary, only: RunRecord, notes: Set<string>): RunRecord {
  for (const record of tellingRuns(library, only.target, notes)) {
    if (record.startedAt < only.startedAt) return record
  }
  throw new UsageError(
    `There is nothing to compare ${only.id} with. Run another target, or this one again, or name two runs.`,
  )
}

/** The config as it is now comes first, so that a reference can be changed after the runs. */
function ownReference({ targets }: RunLibrary, record: RunRecord): string | undefined {
  return (targets.find(({ name }) => name === record.target) ?? record).settings.reference
}

function missingReference({ targets }: RunLibrary, target: string, name: string): string {
  const known = targets.map((configured) => configured.name)
  if (known.length > 0 && !known.includes(name)) {
    const hint = didYouMean(name, known) || ` It has ${known.join(', ')}.`
    throw new UsageError(
      `The reference of ${target} is ${name}, which is not a target of the config.${hint}`,
    )
  }
  return `${target} is compared with nothing, as its reference ${name} has no run.`
}
