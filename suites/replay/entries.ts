import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { globSync } from 'tinyglobby'
import { requestOfBody } from '../../src/client/request-of-body.ts'
import { UsageError } from '../../src/errors.ts'
import type { LinePlace } from '../../src/files/read-lines.ts'
import { textAt } from '../../src/json.ts'
import { perRun } from '../../src/memoize.ts'
import { readLog } from '../../src/record/read-log.ts'
import type { LoggedRequest } from '../../src/record/read-row.ts'
import { looseId } from '../../src/run/case-id.ts'
import { MAX_CASES } from '../../src/run/plan.ts'
import type { PlanContext } from '../../src/run/suite.ts'
import { formatCount } from '../../src/text/format.ts'
import type { ReplaySettings } from './definition.ts'
import { type Identity, identify, namesCalled, namesCalledBefore, turnsOf } from './identify.ts'
import { sampleConversations } from './sample.ts'

export const WHAT = 'the log'

/** What is held of one request. Its body stays in the file. */
export interface Entry {
  id: string
  trail: string
  conversation: string
  place: LinePlace
  messages: number
  /** Rough tokens: of the whole prompt, and of those that no earlier request has. */
  tokens: number
  ownTokens: number
  offered: readonly string[]
  /** The tools that the log shows the model calling in reply, and in the step before. */
  called: readonly string[]
  calledBefore: readonly string[]
}

const isSystemTurn = (turn: unknown): boolean =>
  /^(system|developer)$/.test(textAt(turn, 'role') ?? '')
const tokensIn = (value: unknown): number => Math.round(JSON.stringify(value).length / 4.5)

/** A long log is sampled while it is read, down to the limit and this many more. */
const SPARE = 10_000

/** The selected requests, each once, sorted so that it follows the one whose prompt it continues. */
export const entriesOf = perRun(async (context: PlanContext<ReplaySettings>): Promise<Entry[]> => {
  const { settings, wanted, warn } = context
  const named = (wanted?.map(({ scenario }) => scenario) ?? settings.scenarios)?.map(looseId)
  const only = named && new Set(named)
  const { limit, seed } = settings
  const toEntry = createEntryMaker()
  let byId = new Map<string, Entry>()
  for (const path of findLogs(context)) {
    for await (const request of readLog(path, WHAT, { warn, mayGrow: true })) {
      const identity = identify(request)
      if (byId.has(identity.id) || (only && !only.has(identity.id))) continue
      byId.set(identity.id, toEntry(request, identity))
      if (byId.size <= (limit ? limit + 3 * SPARE : MAX_CASES)) continue
      if (!limit) {
        throw new UsageError(
          `${path} has over ${formatCount(MAX_CASES)} requests. Sample them with --limit N.`,
        )
      }
      const held = sampleConversations(inOrder(byId), limit + SPARE, seed)
      byId = new Map(held.map((entry) => [entry.id, entry]))
    }
  }
  return limit && !only ? sampleConversations(inOrder(byId), limit, seed) : inOrder(byId)
})

function createEntryMaker() {
  const lists = new Map<string, string[]>()
  // A million rows name the same few tools.
  function shared(names: string[]): string[] {
    const key = names.join()
    return lists.get(key) ?? (lists.set(key, names) && names)
  }
  return (request: LoggedRequest & { place: LinePlace }, identity: Identity): Entry => {
    const { api, body, reply, place } = request
    const { id, trail, conversation } = identity
    const turns = turnsOf(body)
    const head = [body.tools, body.system ?? body.instructions, turns.filter(isSystemTurn)]
    const ownTokens = tokensIn(turns.filter((turn) => !isSystemTurn(turn)))
    return {
      id,
      trail,
      conversation,
      place,
      messages: turns.length,
      tokens: tokensIn(head) + ownTokens,
      ownTokens,
      offered: shared(requestOfBody(api, body, '').tools?.map(({ name }) => name) ?? []),
      called: shared(namesCalled(reply)),
      calledBefore: shared(namesCalledBefore(body)),
    }
  }
}

function inOrder(byId: Map<string, Entry>): Entry[] {
  const entries = [...byId.values()].sort((a, b) =>
    (a.trail === b.trail ? a.id < b.id : a.trail < b.trail) ? -1 : 1,
  )
  for (const [at, entry] of entries.entries()) {
    const next = entries[at + 1]
    const isContinued = next && next.messages > entry.messages && next.trail.startsWith(entry.trail)
    if (isContinued) next.ownTokens = next.tokens - entry.tokens
    if (isContinued && entry.called.length === 0) entry.called = next.calledBefore
  }
  return entries
}

/** A folder stands for the JSON files in it, since LiteLLM writes one for each request to a bucket. */
function findLogs({ settings, root }: PlanContext<ReplaySettings>): string[] {
  if (!settings.replay) {
    throw new UsageError(
      'the replay suite needs a log. Add --replay FILE, which `tool-eval record` can write.',
    )
  }
  const paths = settings.replay.flatMap((typed) => {
    const path = resolve(root, typed)
    const [cwd, pattern] = existsSync(path) ? [path, '**/*.{json,jsonl,ndjson}'] : [root, typed]
    const found = globSync(pattern, { cwd, absolute: true }).sort()
    return found.length > 0 ? found : path
  })
  return [...new Set(paths)]
}
