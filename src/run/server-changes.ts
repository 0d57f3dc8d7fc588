import { groupBy } from '../group-by.ts'
import { plural, quote } from '../text/format.ts'
import { untrialledId } from './case-id.ts'
import { entriesOfType, type JournalEntry } from './journal.ts'

export interface ServerChange {
  /** `model`, `fingerprint` or `feature`. */
  what: string
  message: string
}

/** How the server did not stay the same one from a run's first case to its last. */
export function findServerChanges(entries: readonly JournalEntry[]): ServerChange[] {
  return [...findOtherIdentity(entries), ...findLostFeatures(entries)]
}

function findOtherIdentity(entries: readonly JournalEntry[]): ServerChange[] {
  const first = new Map<string, string>()
  const changes = new Map<string, ServerChange>()
  for (const entry of entries) {
    if (entry.type === 'server' && entry.server.fingerprint && !first.has('fingerprint')) {
      first.set('fingerprint', entry.server.fingerprint)
    }
    if (entry.type !== 'case' && entry.type !== 'rerun' && entry.type !== 'follow-up') continue
    for (const { what, route, value } of entry.served?.identity ?? []) {
      const key = what === 'model' ? route : what
      const before = first.get(key) ?? value
      first.set(key, before)
      if (before === value || changes.has(what)) continue
      const message =
        `The server's ${what} changed from ${quote(before)} to ${quote(value)} at ${entry.result.id}, ` +
        'so the results are of two servers. Make a new run on one that stays as it is.'
      changes.set(what, { what, message })
    }
  }
  return [...changes.values()]
}

/** A refusal is a reason to skip only when the server never accepts such a request. */
function findLostFeatures(entries: readonly JournalEntry[]): ServerChange[] {
  const cases = entriesOfType(entries, 'case')
  const answered = new Set(cases.flatMap(({ served }) => served?.answered ?? []))
  const scenarioOf = (id: string): string => untrialledId(id).replace(/@.*/, '')
  const scored = new Set(
    cases.flatMap(({ result }) => (result.score === null ? [] : scenarioOf(result.id))),
  )
  const skips = cases.filter(({ result }) => result.outcome === 'skipped')
  const byFeature = groupBy(skips, ({ served, result }) => {
    if (served?.refused === undefined) return undefined
    if (answered.has(served.refused)) return served.refused
    const scenario = scenarioOf(result.id)
    return scored.has(scenario) ? `the requests of ${scenario}` : undefined
  })
  return [...byFeature].flatMap(([feature, [refused]]) => {
    if (feature === undefined) return []
    const alike = skips.filter(({ result }) => result.message === refused.result.message)
    const message =
      `The server accepted ${feature} for only a part of the run, so ${plural(alike.length, 'case')} went untested. ` +
      `At ${refused.result.id}: ${refused.result.message}`
    return { what: 'feature', message }
  })
}
