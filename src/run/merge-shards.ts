import { digest } from '../digest.ts'
import { entriesOfType, type JournalEntry } from './journal.ts'
import type { Shard } from './record.ts'
import { describeOtherServer, describeOtherSetup } from './same-run.ts'

/** All that one shard did. */
export interface ShardReport extends Shard {
  /** Empty when the shard had no case to run. */
  entries: JournalEntry[]
  /** The transcripts and attachments, by their path in the run's folder. */
  files: Record<string, string>
}

/** The journal that one machine would have written. Empty when no shard ran a case. */
export function mergeShards(reports: readonly ShardReport[], id: string): JournalEntry[] {
  const ordered = reports.toSorted((a, b) => a.index - b.index)
  const allFailed = ordered.every(
    ({ entries }) => entries.length === 0 || entriesOfType(entries, 'setup-failure').length > 0,
  )
  // A setup failure says that no case ran, which one shard cannot say for the others.
  const all = ordered.flatMap(({ index, entries }) =>
    entries.map(
      (entry): JournalEntry =>
        entry.type === 'setup-failure' && !allFailed
          ? { type: 'flaw', message: `Shard ${index} ran no case: ${entry.failure.message}` }
          : entry,
    ),
  )
  const starts = entriesOfType(all, 'start')
  const [first] = starts
  if (!first) return []

  const slices = entriesOfType(all, 'shards')[0]?.slices ?? []
  const planned = slices.flatMap((slice, at) => {
    const own = ordered.filter(({ index }) => index === at + 1)
    return own.length === 0
      ? slice
      : own.flatMap(({ entries }) => entriesOfType(entries, 'start')[0]?.planned ?? [])
  })
  const header = {
    ...first.header,
    id,
    startedAt: starts.map(({ header }) => header.startedAt).sort()[0] ?? first.header.startedAt,
    suites: [...new Set(planned.map((caseId) => caseId.slice(0, caseId.indexOf('/'))))],
    shard: undefined,
  }
  const ends = entriesOfType(all, 'end').sort((a, b) => a.at.localeCompare(b.at))
  const isolated = ordered.flatMap(({ entries }) => entriesOfType(entries, 'isolation').slice(-1))
  const once = ['start', 'shards', 'isolation', 'resume', 'end']
  return [
    { type: 'start', header, planned },
    ...all.filter(({ type }) => !once.includes(type)),
    ...joinIsolation(isolated),
    ...findFlaws(ordered, slices.length).map((message) => ({ type: 'flaw' as const, message })),
    ...ends.slice(-1),
  ]
}

function joinIsolation(parts: Extract<JournalEntry, { type: 'isolation' }>[]): JournalEntry[] {
  const [first] = parts
  if (!first) return []
  const totals = Object.entries(first.isolation).map(([key, value]) => [
    key,
    typeof value === 'number'
      ? parts.reduce((total, { isolation }) => total + Number(Reflect.get(isolation, key)), 0)
      : value,
  ])
  const diagnoses = parts.flatMap((part) => part.diagnoses)
  return [{ ...first, isolation: Object.fromEntries(totals), diagnoses }]
}

function findFlaws(reports: readonly ShardReport[], count: number): string[] {
  const flaws = Array.from({ length: count }, (_, at) => {
    const copies = reports.filter(({ index }) => index === at + 1).length
    if (copies === 0) return [`Shard ${at + 1} of ${count} is missing.`]
    return copies > 1
      ? [`Shard ${at + 1} of ${count} came ${copies} times. Remove the old reports.`]
      : []
  }).flat()
  const [first, ...others] = reports.filter(({ entries }) => entries.length > 0)
  for (const other of others) {
    const difference = first && describeDifference(first, other)
    if (difference)
      flaws.push(`Shard ${other.index} differs from shard ${first.index}: ${difference}.`)
  }
  return flaws
}

function describeDifference(first: ShardReport, other: ShardReport): string | undefined {
  const both = <Type extends JournalEntry['type']>(type: Type) =>
    [first, other].map(({ entries }) => entriesOfType(entries, type).at(-1))
  const differ = (type: JournalEntry['type']): boolean =>
    new Set(both(type).map((entry) => digest(entry ?? null))).size > 1
  // Each machine has a server of its own, at an address of its own.
  const [header, otherHeader] = both('start').map(
    (start) => start && { ...start.header, settings: { ...start.header.settings, ...NO_ADDRESS } },
  )
  const [server, otherServer] = both('server').map((entry) => entry?.server)
  return (
    (header && otherHeader && describeOtherSetup(header, otherHeader)) ||
    (server && otherServer && describeOtherServer(server, otherServer)) ||
    (differ('shards') ? 'it planned other cases, or another number of shards' : undefined) ||
    (differ('standard') ? 'it had another baseline or minimum score' : undefined)
  )
}

const NO_ADDRESS = { baseUrl: undefined, metricsUrl: undefined, launch: undefined }
