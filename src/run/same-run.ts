import { UsageError } from '../errors.ts'
import { affects } from '../settings/schema.ts'
import type { Case } from './case.ts'
import { describeDifferences, differences, settingDifferences } from './differences.ts'
import { entriesOfType, type JournalEntry } from './journal.ts'
import type { RunHeader, RunRecord } from './record.ts'
import type { Change } from './sections/gate.ts'

export function otherSettings(
  before: RunHeader['settings'],
  after: RunHeader['settings'],
): Change[] {
  // A record always says how many trials it planned, and settings only when the user chose.
  return settingDifferences({ trials: 1, ...before }, { trials: 1, ...after }, (key) =>
    affects(key, 'resume'),
  )
}

/** How two parts of what is meant as one run were set up otherwise. */
export function describeOtherSetup(before: RunHeader, after: RunHeader): string {
  const hashes = ({ datasets }: RunHeader) =>
    Object.fromEntries(Object.entries(datasets).map(([suite, { hash }]) => [suite, hash]))
  return describeDifferences([
    ...differences({ target: before.target }, { target: after.target }, () => 'the target'),
    ...otherSettings(before.settings, after.settings),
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
