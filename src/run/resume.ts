import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { UsageError } from '../errors.ts'
import { SETTING_GROUPS } from '../settings/schema.ts'
import type { Target } from '../settings/target.ts'
import { didYouMean } from '../text/nearest.ts'
import type { Case } from './case.ts'
import { describeDifferences, differences, settingDifferences } from './differences.ts'
import { entriesOfType, type JournalEntry, journalPath, readJournal } from './journal.ts'
import type { RunHeader, RunRecord, Shard } from './record.ts'
import { safeFileName } from './run-folder.ts'
import { listRunIds, targetOfRunId } from './stored-run.ts'

/** Settings that change no result. A longer `timeout` is a common reason to resume. */
const FREE: readonly string[] = [
  ...Object.keys(SETTING_GROUPS.Output ?? {}).filter((key) => key !== 'label'),
  ...Object.keys(SETTING_GROUPS.Gate ?? {}),
  ...Object.keys(SETTING_GROUPS.Isolation ?? {}),
  ...['timeout', 'harborTimeoutMultiplier', 'harborRerunTimeouts', 'wait', 'noWarmup'],
  // It counts as the window that it gives, with the server's facts.
  'contextSize',
]

/** The folder of the run that the target's `resume` names. */
export function findRunToResume({ name, root, settings }: Target, shard?: Shard): string {
  const outputDir = resolve(root, settings.outputDir)
  const wanted = settings.resume || 'latest'
  const ids = listRunIds(outputDir)
  const isResumable = (id: string): boolean => {
    if (targetOfRunId(id) !== safeFileName(name)) return false
    const entries = readJournal(join(outputDir, id))
    const [start] = entriesOfType(entries, 'start')
    if (!start || start.header.shard?.index !== shard?.index) return false
    const misused = entriesOfType(entries, 'setup-failure').at(-1)?.failure.cause === 'usage'
    // People try the printed rerun command on an error before they resume the run that had it.
    const isRerun = start.header.settings.cases !== undefined && settings.cases === undefined
    return !misused && !isRerun
  }
  if (wanted === 'latest' || wanted === name) {
    const id = ids.find(isResumable)
    if (id) return join(outputDir, id)
    throw new UsageError(`there is no run of this target to resume in ${outputDir}. Drop --resume.`)
  }
  const path = resolve(root, wanted)
  const folders = [
    join(outputDir, ids.find((id) => id.slice(-6) === wanted) ?? wanted),
    path,
    ...(/\.jsonl?$/.test(path) ? [dirname(path)] : []),
  ]
  const folder = folders.find((candidate) => existsSync(journalPath(candidate)))
  if (folder) return folder
  const hint = didYouMean(wanted, ids) || " Give a run's id or folder."
  throw new UsageError(`there is no run ${wanted} to resume in ${outputDir}.${hint}`)
}

/** How two parts of what is meant as one run were set up otherwise. */
export function describeOtherSetup(before: RunHeader, after: RunHeader): string {
  const hashes = ({ datasets }: RunHeader) =>
    Object.fromEntries(Object.entries(datasets).map(([suite, { hash }]) => [suite, hash]))
  return describeDifferences([
    ...differences({ target: before.target }, { target: after.target }, () => 'the target'),
    ...settingDifferences(before.settings, after.settings, (key) => !FREE.includes(key)),
    ...differences(hashes(before), hashes(after), (suite) => `the ${suite} data`),
  ])
}

/** How two parts of one run were served by something else. The address counts as a setting. */
export function describeOtherServer(
  before: RunRecord['server'],
  after: RunRecord['server'],
): string {
  const facts = ({ url: _, reportedContextSize: __, contextSize, ...rest }: typeof before) => ({
    ...rest,
    // Without a warm-up there is none to compare.
    fingerprint: before.fingerprint && after.fingerprint && rest.fingerprint,
    window: contextSize,
  })
  return describeDifferences(differences(facts(before), facts(after), (key) => `its ${key}`))
}

/** Throws unless this run would have planned just what the journal's did. */
export function refuseOtherRun(
  entries: readonly JournalEntry[],
  header: RunHeader,
  cases: readonly Case[],
): void {
  const [start] = entriesOfType(entries, 'start')
  if (!start)
    throw new UsageError(`the journal of ${header.id} has no readable start. Drop --resume.`)
  const revisions = new Map(cases.map(({ id, revision }) => [id, revision]))
  const revised = entriesOfType(entries, 'case').find(
    ({ result }) => revisions.get(result.id) !== result.revision,
  )
  const problem =
    describeOtherSetup(start.header, header) ||
    (start.planned.join() !== cases.map(({ id }) => id).join() && 'it selected other cases') ||
    (revised && `${revised.result.id} has been revised since`)
  if (!problem) return
  throw new UsageError(
    `cannot resume ${header.id} with other settings: ${problem}. Give the same ones, or drop --resume.`,
  )
}

export function refuseOtherServer(
  entries: readonly JournalEntry[],
  now: RunRecord['server'],
): void {
  const before = entriesOfType(entries, 'server').at(-1)?.server
  const problem = before && describeOtherServer(before, now)
  if (!problem) return
  throw new UsageError(
    `cannot resume on another server: ${problem}. Start the same one, or drop --resume.`,
  )
}
