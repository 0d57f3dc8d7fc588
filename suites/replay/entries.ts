import { resolve } from 'node:path'
import { ifUsable, UsageError } from '../../src/errors.ts'
import { readBaselineIfAny } from '../../src/gate/baseline-file.ts'
import { perRun } from '../../src/memoize.ts'
import { MAX_CASES } from '../../src/plan/plan-cases.ts'
import type { LoggedRequest } from '../../src/record/log-format.ts'
import { type LogEntry, NoLogError, readLog, tallyLeftOut } from '../../src/record/read-log.ts'
import { looseId } from '../../src/run/case-id.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { formatCount, plural } from '../../src/text/format.ts'
import { oneLine } from '../../src/text/printable.ts'
import type { ReplaySettings } from './definition.ts'
import { createEntryMaker, type Entry, inOrder } from './entry.ts'
import { findLogs } from './find-logs.ts'
import { identify } from './identify.ts'
import { describePicks, pickTurns } from './pick.ts'
import { sampleConversations } from './sample.ts'

export const WHAT = 'the log'

type Context = PlanContext<ReplaySettings>

export interface Selection {
  entries: Entry[]
  /** Every row of the logs has a call for its reply, so the agent never takes prose. */
  alwaysCalls: boolean
}

/** A long log is thinned out while it is read, down to the limit and this many more. */
const SPARE = 10_000
/** Without the preset, one session is replayed whole, and so are several with up to this many turns. */
const MOST_TURNS = 100

/** The selected requests, each once, in the order that prefills each conversation once. */
export const selectionOf = perRun(async (context: Context): Promise<Selection> => {
  const { settings, wanted, warn = () => {} } = context
  const named = (wanted?.map(({ scenario }) => scenario) ?? settings.scenarios)?.map(looseId)
  const only = named && new Set(named)
  const { limit, seed, preset } = settings
  const recorded = idsInBaseline(context)
  const toEntry = createEntryMaker()
  const seen = { rows: 0, distinct: 0, turns: 0, alwaysCalls: true }
  const sessions = new Set<string>()
  const picks = (): boolean =>
    !limit && (preset !== undefined || (sessions.size > 1 && seen.turns > MOST_TURNS))
  let byId = new Map<string, Entry>()

  for await (const request of readLogs(context, (cut) => recorded.has(identify(cut).id))) {
    const identity = identify(request)
    seen.rows++
    if (byId.has(identity.id)) continue
    const entry = toEntry(request, identity)
    seen.distinct++
    if (request.turn) {
      seen.turns++
      sessions.add(request.place.path)
    }
    seen.alwaysCalls &&= entry.called.names.length > 0
    if (!only || only.has(entry.id)) byId.set(entry.id, entry)
    if (byId.size <= (limit ? limit + 3 * SPARE : MAX_CASES)) continue
    if (!limit && !picks()) {
      throw new UsageError(
        `${request.place.path} has over ${formatCount(MAX_CASES)} requests. Sample them with --limit N.`,
      )
    }
    const all = inOrder(byId.values())
    const held = limit ? sampleConversations(all, limit + SPARE, seed) : pickTurns(all, settings)
    const needed = [...held, ...all.filter(({ id }) => recorded.has(id))]
    byId = new Map(needed.map((one) => [one.id, one]))
  }

  const all = inOrder(byId.values())
  const { rows, distinct, alwaysCalls } = seen
  if (only) return { entries: all, alwaysCalls }
  if (distinct < rows) {
    warn(
      `The logs' ${formatCount(rows)} rows hold ${plural(distinct, 'distinct request')}. Repeats are left out.`,
    )
  }
  // Logs grow every day, and a gate must ask what its baseline asked.
  const known = all.filter(({ id }) => recorded.has(id))
  const followsBaseline = known.length > 0 && (picks() || known.length === limit)
  let entries = followsBaseline ? known : all
  if (!followsBaseline && limit) entries = sampleConversations(all, limit, seed)
  if (!followsBaseline && picks()) entries = pickTurns(all, settings)
  if (picks() && entries.length < distinct) warn(describePicks(entries, distinct, followsBaseline))
  if (known.length < recorded.size) {
    warn(
      `The logs no longer hold ${formatCount(recorded.size - known.length)} of the baseline's ${plural(recorded.size, 'request')}. Agents delete old sessions, so gate on a copy of the logs.`,
    )
  }
  if (entries.every(({ offered }) => offered.length === 0)) {
    warn('No request of the logs offers a tool, so replaying them does not test tool calls.')
  }
  return { entries, alwaysCalls }
})

async function* readLogs(
  context: Context,
  keepsCut: (request: LoggedRequest) => boolean,
): AsyncGenerator<LogEntry> {
  const { leaveOut, notes: leftOut } = tallyLeftOut()
  const options = { leaveOut, keepsCut, mayGrow: true as const, api: context.settings.api }
  const notes = new Set<string>()
  const unknown: NoLogError[] = []
  const logs = findLogs(context)
  let isEmpty = true
  for (const [path, isNamed] of logs) {
    try {
      for await (const request of readLog(path, WHAT, options)) {
        isEmpty = false
        for (const note of request.notes ?? []) notes.add(note)
        yield request
      }
    } catch (error) {
      if (isNamed || !(error instanceof NoLogError)) throw error
      unknown.push(error)
    }
  }
  if (unknown[0] && unknown.length === logs.size) throw unknown[0]
  if (isEmpty) {
    const names = context.settings.replay?.join(', ')
    throw new UsageError(`${names} holds no request. ${leftOut().join(' ')}`.trim())
  }
  if (unknown[0]) {
    const first = oneLine(unknown[0].path)
    notes.add(
      `Passed over ${plural(unknown.length, 'file')} with no log that we know, such as ${first}.`,
    )
  }
  for (const note of [...notes, ...leftOut()]) context.warn?.(note)
}

/** The gate itself reports a baseline that cannot be read. */
function idsInBaseline({ settings: { baseline, update }, root }: Context): Set<string> {
  const past =
    baseline && !update ? ifUsable(() => readBaselineIfAny(resolve(root, baseline))) : undefined
  return new Set(
    Object.keys(past?.cases ?? {}).flatMap((id) => /^replay\/(\w+)/.exec(id)?.[1] ?? []),
  )
}
